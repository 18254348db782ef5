<script setup lang="ts">
import { api, type Schemas } from '@/api/client'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import { actorName } from '@/shared/people'
import RefreshButton from '@/shared/RefreshButton.vue'
import StateTag from '@/shared/StateTag.vue'
import { t } from '../messages'
import EntryList from './EntryList.vue'
import EntryRow from './EntryRow.vue'
import { useTaskFilters } from './filters'
import TaskFilters from './TaskFilters.vue'

const { typed, filters } = useTaskFilters()
const tasks = usePages(
  (cursor) => api.get('/v1/tasks', { query: { state: 'done', ...filters.value, cursor } }),
  filters,
)

/** An added signer's rejection or return closes the task of the person who added them. */
function outcomeOf({ outcome, closed_by, assignee }: Schemas['Task']) {
  const own = t.or(`did.${outcome}`, t.or(`state.${outcome}`, outcome ?? ''))
  return closed_by === assignee ? own : t.or(`by.${outcome}`, own, { name: actorName(closed_by) })
}
</script>

<template>
  <PageFrame :title="t('done')">
    <template #actions><RefreshButton :of="tasks" /></template>
    <TaskFilters :model-value="typed" style="margin-bottom: 16px" />
    <EntryList :of="tasks" :empty="Object.keys(filters).length ? common('noMatch') : t('empty.done')">
      <EntryRow
        v-for="task in tasks.data"
        :key="task.id"
        :to="`/requests/${task.instance_id}`"
        :of="task"
        :note="task.kind === 'resubmit' ? '' : task.node_title"
        :at="task.closed_at"
      >
        <StateTag v-if="task.outcome" :state="task.outcome">{{ outcomeOf(task) }}</StateTag>
      </EntryRow>
    </EntryList>
  </PageFrame>
</template>
