<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { computed } from 'vue'
import { api, type Schemas } from '@/api/client'
import FilterChips from '@/shared/FilterChips.vue'
import { useFilter } from '@/shared/listState'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import { namesOf } from '@/shared/people'
import ProcessSelect from '@/shared/ProcessSelect.vue'
import RefreshButton from '@/shared/RefreshButton.vue'
import { t } from '../messages'
import RequestStatus from '../parts/RequestStatus.vue'
import EntryList from './EntryList.vue'
import EntryRow from './EntryRow.vue'

type Request = Schemas['Instance']
const STATUSES = ['running', 'approved', 'rejected', 'cancelled', 'failed'] as const

const props = defineProps<{ view: 'started' | 'copied' | 'managed' }>()

const status = useFilter('status', STATUSES)
const definition = useFilter('process')
const typedKey = useFilter('key')
const businessKey = refDebounced(typedKey, 300)

const filters = computed(() => ({
  status: status.value || undefined,
  definition: definition.value || undefined,
  business_key: businessKey.value,
}))
const requests = usePages(
  (cursor) => api.get('/v1/instances', { query: { view: props.view, ...filters.value, cursor } }),
  () => [props.view, filters.value],
)
const statuses = computed(() => [
  { value: '' as const, label: common('all') },
  ...STATUSES.map((value) => ({ value, label: t(`state.${value}`) })),
])

function standing(request: Request) {
  if (request.tasks.some((task) => task.kind === 'resubmit')) return t('toResubmit')
  const people = request.tasks.filter((task) => task.state === 'open').map((task) => task.assignee)
  return people.length ? t('waitingFor', { people: namesOf(people) }) : ''
}
</script>

<template>
  <PageFrame :title="t(`view.${view}`)">
    <template #actions><RefreshButton :of="requests" /></template>
    <EntryList :of="requests" :empty="Object.values(filters).some(Boolean) ? common('noMatch') : t(`empty.${view}`)">
      <template #tools>
        <FilterChips v-model="status" :label="t('status')" :options="statuses" style="margin-right: auto" />
        <a-input
          v-if="view === 'managed'"
          v-model:value="typedKey"
          class="filter"
          :aria-label="t('businessKey')"
          :placeholder="t('businessKey')"
        />
        <ProcessSelect v-model="definition" class="filter" :aria-label="t('process')" />
      </template>
      <EntryRow
        v-for="request in requests.data"
        :key="request.id"
        :to="`/requests/${request.id}`"
        :title="request.title"
        :starter="request.starter"
        :note="standing(request)"
        :at="request.started_at"
      >
        <RequestStatus :request="request" />
      </EntryRow>
    </EntryList>
  </PageFrame>
</template>

<style scoped>
.filter {
  width: 180px;
}
@media (max-width: 767px) {
  .filter {
    flex: 1 1 40%;
  }
}
</style>
