<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { api, type Schemas } from '@/api/client'
import FilterChips from '@/shared/FilterChips.vue'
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
import ExportDialog from './ExportDialog.vue'
import { STATUSES, useRequestFilters } from './filters'
import MoreFilters from './MoreFilters.vue'
import SavedViews from './SavedViews.vue'

type Request = Schemas['Instance']
const BROWSING = ['status', 'definition']

const props = defineProps<{ view: 'started' | 'copied' | 'managed' | 'all' }>()

const { typed, now, filters } = useRequestFilters()
// Browsing shows what is current. A search looks in the archive too.
const archived = computed(
  () => props.view === 'all' || Object.keys(filters.value).some((name) => !BROWSING.includes(name)),
)
const requests = usePages(
  (cursor) =>
    api.get('/v1/instances', { query: { view: props.view, ...filters.value, archived: archived.value, cursor } }),
  () => JSON.stringify([props.view, filters.value]),
)
const hasMore = computed(() => Object.keys(now.value).some((name) => name !== 'q' && !BROWSING.includes(name)))
const showsMore = ref(hasMore.value)
watch(hasMore, (has) => (showsMore.value ||= has))
const exporting = ref(false)
const statuses = computed(() => [
  { value: '' as const, label: common('all') },
  ...STATUSES.map((value) => ({ value, label: t(`state.${value}`) })),
])

function standing(request: Request) {
  if (request.archived) return t('archived')
  if (request.tasks.some((task) => task.kind === 'resubmit')) return t('toResubmit')
  const people = request.tasks.filter((task) => task.state === 'open').map((task) => task.assignee)
  return people.length ? t('waitingFor', { people: namesOf(people) }) : ''
}
</script>

<template>
  <PageFrame :title="t(`view.${view}`)">
    <template #actions
      ><RefreshButton :of="requests" /><a-button @click="exporting = true">{{ t('export') }}</a-button></template
    >
    <SavedViews />
    <EntryList :of="requests" :empty="Object.values(filters).some(Boolean) ? common('noMatch') : t(`empty.${view}`)">
      <template #tools>
        <FilterChips v-model="typed.status" :label="t('status')" :options="statuses" style="margin-right: auto" />
        <a-input
          v-if="view !== 'all'"
          v-model:value="typed.q"
          class="filter"
          allow-clear
          :aria-label="t('findInList')"
          :placeholder="t('findInList')"
        />
        <ProcessSelect v-model="typed.definition" class="filter" :aria-label="t('process')" />
        <a-button :aria-expanded="showsMore" :disabled="showsMore && hasMore" @click="showsMore = !showsMore">{{
          t('moreFilters')
        }}</a-button>
        <MoreFilters v-if="showsMore" :model-value="typed" />
      </template>
      <EntryRow
        v-for="request in requests.data"
        :key="request.id"
        :to="`/requests/${request.id}`"
        :of="request"
        :note="standing(request)"
        :at="request.started_at"
      >
        <RequestStatus :request="request" />
      </EntryRow>
    </EntryList>
    <ExportDialog v-if="exporting" :filter="{ ...now, view }" @close="exporting = false" />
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
