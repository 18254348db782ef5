<script setup lang="ts">
/** Moves a request to another version. A dry run always comes first. */
import { ref, shallowRef, watch } from 'vue'

import { api, type Schemas } from '@/api/client'

import FormDialog from '../parts/FormDialog.vue'
import TextRow from '../parts/TextRow.vue'
import VersionRow from '../parts/VersionRow.vue'
import { stepTitle, type Dossier } from './dossier'
import { t } from './messages'
import { readNodeMap } from './nodeMap'

const props = defineProps<{ dossier: Dossier; then: () => Promise<void> }>()

const version = ref<string>()
const nodeMap = ref('')
const moves = shallowRef<Schemas['StepMove'][]>()
watch([version, nodeMap], () => (moves.value = undefined))

async function migrate() {
  const body = { version: version.value!, node_map: readNodeMap(nodeMap.value), dry_run: !moves.value }
  const result = await api.post('/v1/instances/{instance_id}/migrate', {
    path: { instance_id: props.dossier.request.id },
    body,
  })
  if (!result.dry_run) return props.then()
  moves.value = result.moves
  return false
}
</script>

<template>
  <FormDialog
    :title="t('do.migrate')"
    :ok-text="t(moves ? 'migrate' : 'dryRun')"
    :incomplete="!version"
    :submit="migrate"
  >
    <VersionRow v-model="version" :label="t('targetVersion')" :definition="dossier.request.definition_id" required />
    <TextRow v-model="nodeMap" :label="t('nodeMap')" :help="t('nodeMapHelp')" class="mono" multiline />
    <a-alert v-if="moves" type="success" show-icon :message="t('movable')">
      <template #description>
        <div v-for="move in moves" :key="move.from_node">
          {{ stepTitle(dossier, move.from_node) }} <span class="mono">({{ move.from_node }} → {{ move.to_node }})</span>
        </div>
      </template>
    </a-alert>
  </FormDialog>
</template>
