<script setup lang="ts">
/** Moves a request to another version. A dry run always comes first. */
import { ref, watch } from 'vue'
import { api } from '@/api/client'
import NodeMap from '@/definitions/NodeMap.vue'
import FormDialog from '@/shared/FormDialog.vue'
import VersionRow from '../parts/VersionRow.vue'
import type { InstanceDetail } from './instanceDetail'
import { t } from './messages'

const props = defineProps<{ detail: InstanceDetail; then: () => Promise<void> }>()

const version = ref<string>()
const nodeMap = ref<Record<string, string>>({})
watch(version, () => (nodeMap.value = {}))
const movable = ref(false)
watch([version, nodeMap], () => (movable.value = false))

async function migrate() {
  const body = { version: version.value!, node_map: nodeMap.value, dry_run: !movable.value }
  const result = await api.post('/v1/instances/{instance_id}/migrate', {
    path: { instance_id: props.detail.request.id },
    body,
  })
  if (!result.dry_run) return props.then()
  movable.value = true
  return false
}
</script>

<template>
  <FormDialog
    :title="t('do.migrate')"
    :ok-text="t(movable ? 'migrate' : 'dryRun')"
    :incomplete="!version"
    :submit="migrate"
  >
    <VersionRow v-model="version" :label="t('targetVersion')" :definition="detail.request.definition_id" required />
    <NodeMap
      v-if="version"
      v-model="nodeMap"
      :nodes="detail.drawing.nodes"
      :definition="detail.request.definition_id"
      :version="version"
    />
    <a-alert v-if="movable" type="success" show-icon :message="t('movable')" />
  </FormDialog>
</template>
