<script setup lang="ts">
import { computed, ref, watch } from 'vue'

import { api } from '@/api/client'
import { t as desk } from '@/desk/messages'
import FilterChips from '@/desk/parts/FilterChips.vue'
import ListTable from '@/desk/parts/ListTable.vue'
import { pastEmptyPages } from '@/desk/parts/paging'
import SectionCard from '@/desk/parts/SectionCard.vue'
import StateTag from '@/desk/parts/StateTag.vue'
import { namesOf } from '@/desk/people'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

import { t } from '../messages'
import { outcomeName, type Job } from './describe'

const TROUBLE = ['unresolved', 'different', 'refused']

const props = defineProps<{ job: Job }>()

const outcome = ref('')
const outcomes = computed(() => [
  { value: '', label: desk('all') },
  ...TROUBLE.filter((each) => props.job.counts[each]).map((value) => ({ value, label: outcomeName(value) })),
])
const findings = usePages(
  pastEmptyPages((cursor) =>
    api.get('/v1/jobs/{job_id}/report', { path: { job_id: props.job.id }, query: { outcome: outcome.value, cursor } }),
  ),
  outcome,
)
watch(() => props.job.state, findings.reload)
</script>

<template>
  <SectionCard :title="t('report')">
    <template #actions>
      <FilterChips v-if="outcomes.length > 1" v-model="outcome" :label="t('outcome')" :options="outcomes" />
    </template>
    <LoadState :of="findings" :empty="t('noFindings')">
      <ListTable
        :rows="findings.data"
        :row-key="(row) => row.instance_id"
        :columns="{ title: t('request'), outcome: t('outcome'), remarks: t('detail') }"
      >
        <template #title="{ row }"
          ><router-link :to="`/requests/${row.instance_id}`">{{ row.title }}</router-link></template
        >
        <template #outcome="{ row }">
          <StateTag :state="TROUBLE.includes(row.outcome) ? 'incident' : 'done'">{{
            outcomeName(row.outcome)
          }}</StateTag>
        </template>
        <template #remarks="{ row }">
          <div v-for="(remark, index) in row.remarks" :key="index">
            <span class="muted">{{ [remark.node_id, outcomeName(remark.outcome)].filter(Boolean).join(' · ') }}</span>
            {{
              [remark.before, remark.after]
                .map((people) => namesOf(people ?? []))
                .filter(Boolean)
                .join(' → ')
            }}
            {{ remark.message }}
          </div>
        </template>
      </ListTable>
    </LoadState>
  </SectionCard>
</template>
