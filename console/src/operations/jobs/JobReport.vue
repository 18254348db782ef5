<script setup lang="ts">
import { computed, watch } from 'vue'
import { api, type Schemas } from '@/api/client'
import FilterChips from '@/shared/FilterChips.vue'
import { useFilter } from '@/shared/listState'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import { namesOf } from '@/shared/people'
import SectionCard from '@/shared/SectionCard.vue'
import StateTag from '@/shared/StateTag.vue'
import { describe } from '@/wording/describe'
import { t } from '../messages'
import { outcomeName, type Job } from './describe'

const TROUBLE = ['unresolved', 'different', 'refused', 'left-out', 'damaged']

const props = defineProps<{ job: Job }>()

const outcome = useFilter('outcome', TROUBLE)
const outcomes = computed(() => [
  { value: '', label: common('all') },
  ...TROUBLE.filter((each) => props.job.counts[each]).map((value) => ({ value, label: outcomeName(value) })),
])
const findings = usePages(
  (cursor) =>
    api.get('/v1/jobs/{job_id}/report', { path: { job_id: props.job.id }, query: { outcome: outcome.value, cursor } }),
  outcome,
)
const peopleOf = ({ before, after }: Schemas['Remark']) =>
  [before, after]
    .map((people) => namesOf(people ?? []))
    .filter(Boolean)
    .join(' → ')
watch(() => props.job.state, findings.reload)
</script>

<template>
  <SectionCard :title="t('report')">
    <template #actions>
      <FilterChips v-if="outcomes.length > 1" v-model="outcome" :label="t('outcome')" :options="outcomes" />
    </template>
    <LoadState :of="findings" :empty="t('noFindings')" :filtered="Boolean(outcome)">
      <ListTable
        :rows="findings.data"
        :row-key="(row) => row.instance_id"
        :columns="{ title: t('request'), outcome: t('outcome'), remarks: t('detail') }"
      >
        <template #title="{ row }">
          <router-link :to="`/requests/${row.instance_id}`">{{ row.title }}</router-link>
          <div class="muted">{{ row.number }}</div>
        </template>
        <template #outcome="{ row }">
          <StateTag :state="TROUBLE.includes(row.outcome) ? 'incident' : 'done'">
            {{ outcomeName(row.outcome) }}
          </StateTag>
        </template>
        <template #remarks="{ row }">
          <div v-for="(remark, index) in row.remarks" :key="index">
            <div class="muted">
              {{ [remark.node_title ?? remark.node_id, outcomeName(remark.outcome)].filter(Boolean).join(' · ') }}
            </div>
            {{ peopleOf(remark) }} {{ describe(remark) }}
          </div>
        </template>
      </ListTable>
    </LoadState>
  </SectionCard>
</template>
