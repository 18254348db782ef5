<script setup lang="ts">
import { computed } from 'vue'
import { api } from '@/api/client'
import { useAction, useFeedback } from '@/shared/feedback'
import FilterChips from '@/shared/FilterChips.vue'
import { formatTime } from '@/shared/format'
import { useFilter } from '@/shared/listState'
import ListTable from '@/shared/ListTable.vue'
import { useLoad, usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import StateTag from '@/shared/StateTag.vue'
import TablePage from '@/shared/TablePage.vue'
import { describe } from '@/wording/describe'
import { t } from '../messages'

const STATES = ['pending', 'delivered', 'failed'] as const

const props = defineProps<{ id: string }>()
const path = computed(() => ({ webhook_id: props.id }))
const webhook = useLoad(() => api.get('/v1/webhooks/{webhook_id}', { path: path.value }), path)

const state = useFilter('state', STATES)
const states = computed(() => [
  { value: '' as const, label: common('all') },
  ...STATES.map((value) => ({ value, label: t(`delivery.${value}`) })),
])
const deliveries = usePages(
  (cursor) =>
    api.get('/v1/webhooks/{webhook_id}/deliveries', {
      path: path.value,
      query: { state: state.value || undefined, cursor },
    }),
  () => [props.id, state.value],
)

const { message } = useFeedback()
const { run: replay } = useAction(async (delivery_id: string) => {
  await api.post('/v1/webhooks/{webhook_id}/deliveries/{delivery_id}/replay', { path: { ...path.value, delivery_id } })
  void message.success(t('replayed'))
  await deliveries.reload()
})
</script>

<template>
  <TablePage
    :title="t('deliveries')"
    :subtitle="webhook.data?.url"
    back="/webhooks"
    :of="deliveries"
    :empty="t('noDeliveries')"
    :filtered="Boolean(state)"
  >
    <template #tools><FilterChips v-model="state" :label="t('status')" :options="states" /></template>
    <ListTable
      :rows="deliveries.data"
      :row-key="(row) => row.id"
      :columns="{ event: t('event'), request: t('request'), state: t('status'), attempts: t('attempts') }"
    >
      <template #event="{ row }">
        {{ row.event.type }}
        <div class="muted">{{ formatTime(row.event.at) }}</div>
      </template>
      <template #request="{ row }">
        <router-link :to="`/requests/${row.event.instance_id}`">{{
          row.event.business_key ?? row.event.definition
        }}</router-link>
      </template>
      <template #state="{ row }">
        <StateTag :state="row.state">{{ t(`delivery.${row.state}`) }}</StateTag>
      </template>
      <template #attempts="{ row }">
        <div v-for="(attempt, index) in row.attempts" :key="index">
          {{ formatTime(attempt.at) }} ·
          {{ attempt.status ? `HTTP ${attempt.status}` : describe({ ...attempt, message: attempt.error }) }}
        </div>
        <div v-if="row.next_attempt_at" class="muted">
          {{ t('nextAttempt', { time: formatTime(row.next_attempt_at) }) }}
        </div>
      </template>
      <template #actions="{ row }">
        <a-button size="small" @click="replay(row.id)">{{ t('replay') }}</a-button>
      </template>
    </ListTable>
  </TablePage>
</template>
