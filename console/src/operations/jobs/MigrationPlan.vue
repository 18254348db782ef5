<script setup lang="ts">
/** The versions and step mapping of a migration job. After a dry run, it starts the same job for real. */
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import { loadDrawing } from '@/definitions/versions'
import { findCell, type Drawing } from '@/graph/drawing'
import { titleOf } from '@/graph/shapes'
import { useAction, useFeedback } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import SectionCard from '@/shared/SectionCard.vue'
import { t } from '../messages'
import type { Job } from './describe'

const { job } = defineProps<{ job: Job }>()
const router = useRouter()
const { confirm } = useFeedback()

const plan = job.parameters as Omit<Schemas['MigrationJob'], 'kind'>
const { definition, from_version: from, version: to, node_map: nodeMap = {} } = plan
const movable = computed(() => job.counts.migratable ?? 0)
const setup = {
  path: `/definitions/${definition}/migration`,
  query: { from, to, map: String(new URLSearchParams(nodeMap)) || undefined },
}

// Someone who may migrate but not read the process sees the steps' ids.
const drawings = useLoad(() =>
  Promise.all([from ? loadDrawing(definition, from) : undefined, loadDrawing(definition, to)]),
)
function stepIn(drawing: Drawing | undefined, id: string) {
  const node = findCell(drawing?.nodes ?? [], id)
  return node ? titleOf(node) : id
}

const migrate = useAction(async () => {
  if (!(await confirm({ title: t('migrateAsk', { n: movable.value, to }), okText: t('migrate') }))) return
  const started = await api.post('/v1/jobs', { body: { ...plan, kind: 'migration', dry_run: false } })
  await router.push(`/jobs/${started.job.id}`)
})
</script>

<template>
  <SectionCard :title="t(plan.dry_run ? 'planTried' : 'plan')">
    <div>
      {{ from ? t('betweenVersions', { from, to }) : t('fromEveryVersion', { to }) }}
      <ul v-if="Object.keys(nodeMap).length" class="bullets">
        <li v-for="(target, source) in nodeMap" :key="source">
          {{ stepIn(drawings.data?.[0], String(source)) }} → {{ stepIn(drawings.data?.[1], target) }}
        </li>
      </ul>
    </div>
    <div v-if="plan.dry_run" class="row wrap">
      <a-button
        type="primary"
        :disabled="job.state !== 'done' || !movable"
        :loading="migrate.busy.value"
        @click="migrate.run()"
      >
        {{ t('migrate') }}
      </a-button>
      <a-button v-if="from" @click="router.push(setup)">{{ t('changePlan') }}</a-button>
    </div>
  </SectionCard>
</template>
