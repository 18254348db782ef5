<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core'
import { computed, defineAsyncComponent } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import { useAction } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import PageFrame from '@/shared/PageFrame.vue'
import { useProcesses } from '@/shared/processes'
import StateTag from '@/shared/StateTag.vue'
import { describe } from '@/wording/describe'
import { t } from '../messages'
import { outcomeName, subjectOf } from './describe'
import JobReport from './JobReport.vue'

const MigrationPlan = defineAsyncComponent(() => import('./MigrationPlan.vue'))
const WATCH_EVERY_MS = 1500

const props = defineProps<{ id: string }>()
const path = computed(() => ({ job_id: props.id }))
const job = useLoad(() => api.get('/v1/jobs/{job_id}', { path: path.value }), path)
const { titleOf } = useProcesses()
const subtitle = computed(
  () => job.data && [subjectOf(job.data, titleOf), formatTime(job.data.created_at)].filter(Boolean).join(' · '),
)

useIntervalFn(() => job.data?.state === 'running' && !job.loading && !document.hidden && job.reload(), WATCH_EVERY_MS)

const { run: change, busy } = useAction(async (action: 'resume' | 'cancel') => {
  await api.post(`/v1/jobs/{job_id}/${action}`, { path: path.value })
  await job.reload()
})
const download = useAction(async () =>
  location.assign((await api.get('/v1/jobs/{job_id}/download', { path: path.value })).url),
)
const router = useRouter()
const archive = useAction(async () => {
  const body = { kind: 'archive', retention_days: Number(job.data?.parameters.retention_days) } as const
  await router.push(`/jobs/${(await api.post('/v1/jobs', { body })).job.id}`)
})
</script>

<template>
  <PageFrame :title="t(job.data ? `job.${job.data.kind}` : 'job')" :subtitle="subtitle" back="/jobs">
    <template #tags>
      <StateTag v-if="job.data" :state="job.data.state" role="status">{{ t(`job.${job.data.state}`) }}</StateTag>
    </template>
    <template v-if="job.data && job.data.state !== 'done'" #actions>
      <a-button v-if="job.data.state === 'running'" danger :loading="busy" @click="change('cancel')">
        {{ t('stop') }}
      </a-button>
      <a-button v-else type="primary" :loading="busy" @click="change('resume')">{{ t('resume') }}</a-button>
    </template>
    <template v-else-if="job.data?.kind === 'export'" #actions>
      <a-button type="primary" :loading="download.busy.value" @click="download.run()">{{ t('download') }}</a-button>
    </template>
    <template v-else-if="job.data?.kind === 'archive' && job.data.parameters.dry_run && job.data.total" #actions>
      <a-button type="primary" :loading="archive.busy.value" @click="archive.run()">{{
        t('archiveThese', { n: job.data.total })
      }}</a-button>
    </template>
    <LoadState :of="job">
      <div v-if="job.data" :key="job.data.id" class="stack">
        <a-alert
          v-if="job.data.error"
          type="error"
          show-icon
          :message="describe({ ...job.data, message: job.data.error })"
        />
        <dl class="card counts">
          <div>
            <dt class="muted">{{ t('processedLabel') }}</dt>
            <dd>{{ job.data.processed }} <a-spin v-if="job.data.state === 'running'" size="small" /></dd>
          </div>
          <div v-if="job.data.kind === 'archive' && !job.data.parameters.dry_run">
            <dt class="muted">{{ outcomeName('due') }}</dt>
            <dd>{{ job.data.total ?? 0 }}</dd>
          </div>
          <div v-for="(count, outcome) in job.data.counts" :key="outcome">
            <dt class="muted">{{ outcomeName(String(outcome)) }}</dt>
            <dd>{{ count }}</dd>
          </div>
        </dl>
        <MigrationPlan v-if="job.data.kind === 'migration'" :job="job.data" />
        <JobReport
          v-if="job.data.kind !== 'export' || job.data.processed > (job.data.counts.exported ?? 0)"
          :job="job.data"
        />
      </div>
    </LoadState>
  </PageFrame>
</template>

<style scoped>
.counts {
  display: flex;
  flex-wrap: wrap;
  gap: 12px 48px;
  margin: 0;
}
dt {
  font-weight: 400;
}
dd {
  margin: 0;
  font-size: 24px;
  font-weight: 600;
}
</style>
