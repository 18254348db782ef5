<script setup lang="ts">
import { ref, watch } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import { useAction, useFeedback } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { t } from './messages'
import NodeMap from './NodeMap.vue'
import { loadDrawing, loadVersions, versionOptions } from './versions'

const { design } = defineProps<{ design: Schemas['Design'] }>()
const router = useRouter()
const { confirm } = useFeedback()
const from = ref('')
const to = ref('')
const nodeMap = ref<Record<string, string>>({})

const versions = useLoad(async () => (design.version < 2 ? [] : loadVersions(design.id)))
watch(
  () => versions.data ?? [],
  ([latest, previous]) => ([from.value, to.value] = [previous?.version ?? '', latest?.version ?? '']),
)

const older = useLoad(async () => (from.value ? loadDrawing(design.id, from.value) : undefined), from)
watch([from, to], () => (nodeMap.value = {}))

const start = useAction(async (dry_run: boolean) => {
  if (
    !dry_run &&
    !(await confirm({ title: t('ask.migrate', { from: from.value, to: to.value }), okText: t('migrate') }))
  )
    return
  const between = { definition: design.id, from_version: from.value, version: to.value }
  const { job } = await api.post('/v1/jobs', {
    body: { kind: 'migration', ...between, node_map: nodeMap.value, dry_run },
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
        <a-button type="primary" :disabled="from === to" @click="start.run(true)">{{ t('dryRun') }}</a-button>
        <a-button :disabled="from === to" @click="start.run(false)">{{ t('migrate') }}</a-button>
      </div>
    </div>
  </LoadState>
</template>
