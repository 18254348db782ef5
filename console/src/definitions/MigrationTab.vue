<script setup lang="ts">
/** Sets up a dry run. Its choices are in the address, and its report is where the migration itself starts. */
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import { useAction } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { useFilter } from '@/shared/listState'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { t } from './messages'
import NodeMap from './NodeMap.vue'
import { loadDrawing, loadVersions, versionOptions } from './versions'

const { design } = defineProps<{ design: Schemas['Design'] }>()
const router = useRouter()
const versions = useLoad(async () => (design.version < 2 ? [] : loadVersions(design.id)))

const mapping = useFilter('map')
const nodeMap = computed({
  get: () => Object.fromEntries(new URLSearchParams(mapping.value)),
  set: (map) => (mapping.value = String(new URLSearchParams(map))),
})

/** `age` picks the default: 0 is the latest version. A step mapping holds for one pair of versions only. */
function useVersion(name: string, age: number) {
  const chosen = useFilter(name)
  return computed({
    get: () => chosen.value || (versions.data?.[age]?.version ?? ''),
    set: (version) => ([chosen.value, mapping.value] = [version, '']),
  })
}
const [from, to] = [useVersion('from', 1), useVersion('to', 0)]
const older = useLoad(async () => (from.value ? loadDrawing(design.id, from.value) : undefined), from)

const dryRun = useAction(async () => {
  const between = { definition: design.id, from_version: from.value, version: to.value }
  const { job } = await api.post('/v1/jobs', {
    body: { kind: 'migration', ...between, node_map: nodeMap.value, dry_run: true },
  })
  await router.push(`/jobs/${job.id}`)
})
</script>

<template>
  <LoadState :of="versions" :empty="t('twoVersions')">
    <div class="stack" style="max-width: 640px">
      <span class="muted">{{ t('migrationHelp') }}</span>
      <div class="row">
        <FieldRow v-slot="{ id }" class="grow" :label="t('fromVersion')">
          <a-select :id="id" v-model:value="from" :options="versionOptions(versions.data)" />
        </FieldRow>
        <FieldRow v-slot="{ id }" class="grow" :label="t('toVersion')">
          <a-select :id="id" v-model:value="to" :options="versionOptions(versions.data)" />
        </FieldRow>
      </div>
      <LoadState :of="older">
        <NodeMap v-if="older.data" v-model="nodeMap" :nodes="older.data.nodes" :definition="design.id" :version="to" />
      </LoadState>
      <div class="row wrap">
        <a-button type="primary" :disabled="from === to" :loading="dryRun.busy.value" @click="dryRun.run()">{{
          t('dryRun')
        }}</a-button>
        <span class="muted">{{ t('dryRunFirst') }}</span>
      </div>
    </div>
  </LoadState>
</template>
