<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import { can } from '@/session/session'
import { nameOf } from '@/shared/directory'
import { formatTime } from '@/shared/format'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { useProcesses } from '@/shared/processes'
import StateTag from '@/shared/StateTag.vue'
import TablePage from '@/shared/TablePage.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from '../messages'
import { subjectOf } from './describe'
import HandoverDialog from './HandoverDialog.vue'

const router = useRouter()
const jobs = usePages((cursor) => api.get('/v1/jobs', { query: { cursor } }))
const { titleOf } = useProcesses()
const starting = ref<'handover' | 'archive'>()
const days = ref('')

async function archive() {
  const retention_days = days.value === '' ? undefined : Number(days.value)
  const { job } = await api.post('/v1/jobs', { body: { kind: 'archive', retention_days, dry_run: true } })
  await router.push(`/jobs/${job.id}`)
}
</script>

<template>
  <TablePage :title="t('jobs')" :subtitle="t('jobsHelp')" :of="jobs" :empty="t('noJobs')">
    <template v-if="can('admin')" #actions>
      <a-button @click="starting = 'handover'">{{ t('handOver') }}</a-button>
      <a-button @click="starting = 'archive'">{{ t('archive') }}</a-button>
    </template>
    <ListTable
      :rows="jobs.data"
      :row-key="(row) => row.id"
      :columns="{ job: t('job'), state: t('status'), progress: t('progress'), created: t('created') }"
    >
      <template #job="{ row }">
        <router-link :to="`/jobs/${row.id}`">{{ t(`job.${row.kind}`) }}</router-link>
        <div class="muted">{{ subjectOf(row, titleOf) }}</div>
      </template>
      <template #state="{ row }">
        <StateTag :state="row.state">{{ t(`job.${row.state}`) }}</StateTag>
      </template>
      <template #progress="{ row }">{{ t('processed', { n: row.processed }) }}</template>
      <template #created="{ row }">
        {{ formatTime(row.created_at) }}
        <div v-if="row.created_by" class="muted">{{ nameOf('user', row.created_by) }}</div>
      </template>
    </ListTable>
    <template #dialogs>
      <HandoverDialog v-if="starting === 'handover'" @close="starting = undefined" />
      <FormDialog
        v-else-if="starting"
        :title="t('job.archive')"
        :ok-text="t('countFirst')"
        :submit="archive"
        @close="starting = undefined"
      >
        <span class="muted">{{ t('archiveHelp') }}</span>
        <TextRow v-model="days" :label="t('retention')" :help="t('retentionHelp')" type="number" min="0" />
      </FormDialog>
    </template>
  </TablePage>
</template>
