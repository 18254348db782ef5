<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { signInNeeded } from '@/api/transport'
import { useFeedback } from '@/shared/feedback'
import FilterChips from '@/shared/FilterChips.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { useFilter, useTicks } from '@/shared/listState'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import RefreshButton from '@/shared/RefreshButton.vue'
import StateTag from '@/shared/StateTag.vue'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import { describe } from '@/wording/describe'
import { t } from '../messages'
import { t as say } from '../request/messages'
import AmountSums from './AmountSums.vue'
import DueTag from '../parts/DueTag.vue'
import EntryList from './EntryList.vue'
import EntryRow from './EntryRow.vue'
import { useTaskFilters } from './filters'
import SummaryLine from './SummaryLine.vue'
import TaskFilters from './TaskFilters.vue'

type Task = Schemas['Task']
const BATCH_ITEMS = 100

const { message } = useFeedback()
const state = useFilter('state', ['waiting'])
const states = computed(() => [
  { value: '' as const, label: t('turn.mine') },
  { value: 'waiting' as const, label: t('turn.waiting') },
])
const { typed, filters } = useTaskFilters()
const query = computed(() =>
  state.value
    ? { ...filters.value, state: state.value, sort: undefined }
    : { ...filters.value, state: 'open' as const },
)
const tasks = usePages((cursor) => api.get('/v1/tasks', { query: { ...query.value, cursor } }), query)

const isVote = (task: Task) => task.state === 'open' && task.kind !== 'resubmit' && task.kind !== 'loan'
const votes = computed(() => tasks.data?.filter(isVote) ?? [])
const ticked = useTicks()
const chosen = computed(() => votes.value.filter((task) => ticked.value.has(task.id)))
const tickAll = (on: boolean) => (ticked.value = new Set(on ? votes.value.map((task) => task.id) : []))

const deciding = ref<'approve' | 'reject'>()
const comment = ref('')
const unsent = useUnsent(() => deciding.value && `batch:${deciding.value}`, { comment })
const refused = shallowRef<{ task: Task; reason: string }[]>([])

async function decide(action: 'approve' | 'reject') {
  const batch = chosen.value
  const outcomes: Schemas['BatchOutcome'][] = []
  for (let first = 0; first < batch.length; first += BATCH_ITEMS) {
    const items = batch
      .slice(first, first + BATCH_ITEMS)
      .map(({ id }) => ({ task_id: id, action, comment: comment.value }))
    outcomes.push(...(await api.post('/v1/tasks/batch', { body: { items } })).results)
  }
  refused.value = outcomes.flatMap(({ error }, index) =>
    error ? { task: batch[index]!, reason: describe(error) } : [],
  )
  const needsSignIn = outcomes.some(({ error }) => error?.code === 'REAUTHENTICATION_REQUIRED')
  const done = batch.length - refused.value.length
  if (done) void message.success(t('batchDone', { n: done }))
  await tasks.reload()
  if (needsSignIn) signInNeeded.value = 'recent'
  // The dialog stays open with its comment, for the tasks that are still ticked.
  if (needsSignIn) return false
  comment.value = ''
  tickAll(false)
}
</script>

<template>
  <PageFrame :title="t('todo')">
    <template #tags>
      <StateTag v-if="tasks.data?.length" state="open">{{ tasks.data.length }}{{ tasks.hasMore ? '+' : '' }}</StateTag>
    </template>
    <template #actions>
      <RefreshButton :of="tasks" />
      <a-button type="primary" href="#/start">{{ t('newRequest') }}</a-button>
    </template>
    <div class="stack">
      <FilterChips v-model="state" :label="t('whoseTurn')" :options="states" />
      <TaskFilters :model-value="typed" :ranked="!state" />
      <a-alert v-if="refused.length" type="warning" show-icon :message="t('batchRefused', { n: refused.length })">
        <template #description>
          <div v-for="{ task, reason } in refused" :key="task.id">
            <router-link :to="`/tasks/${task.id}`" style="text-decoration: underline">{{ task.title }}</router-link>
            · {{ reason }}
          </div>
        </template>
      </a-alert>
      <EntryList
        :of="tasks"
        :empty="Object.keys(filters).length ? common('noMatch') : t(state ? 'empty.waiting' : 'empty.todo')"
      >
        <template v-if="votes.length" #tools>
          <a-checkbox
            :checked="chosen.length === votes.length"
            :indeterminate="chosen.length > 0 && chosen.length < votes.length"
            @update:checked="tickAll"
          >
            {{ t('selectAll') }}
          </a-checkbox>
          <span v-if="chosen.length" class="muted">{{ t('selected', { n: chosen.length }) }}</span>
          <AmountSums :of="chosen.length ? chosen : votes" />
          <template v-if="chosen.length">
            <span class="grow" />
            <a-button danger @click="deciding = 'reject'">{{ say('do.reject') }}</a-button>
            <a-button type="primary" @click="deciding = 'approve'">{{ say('do.approve') }}</a-button>
          </template>
        </template>
        <EntryRow
          v-for="task in tasks.data"
          :key="task.id"
          :to="`/requests/${task.instance_id}?task=${task.id}`"
          :of="task"
          :note="task.kind === 'resubmit' ? '' : task.node_title"
          :at="task.created_at"
        >
          <template v-if="votes.length" #lead>
            <a-checkbox
              v-if="isVote(task)"
              :aria-label="t('select', { title: task.title })"
              :checked="ticked.has(task.id)"
              @update:checked="$event ? ticked.add(task.id) : ticked.delete(task.id)"
            />
          </template>
          <StateTag v-if="task.kind !== 'vote'" state="returned">{{ t(`kind.${task.kind}`) }}</StateTag>
          <DueTag v-if="task.due_at" :at="task.due_at" />
        </EntryRow>
      </EntryList>
    </div>
    <FormDialog
      v-if="deciding"
      :title="t(`batch.${deciding}`, { n: chosen.length })"
      :ok-text="say(`do.${deciding}`)"
      :danger="deciding === 'reject'"
      :incomplete="!chosen.length"
      :submit="() => decide(deciding!)"
      :unsent="unsent"
      @close="deciding = undefined"
    >
      <ul class="chosen stack" tabindex="0" :aria-label="t('selected', { n: chosen.length })">
        <li v-for="task in chosen" :key="task.id">
          {{ task.title }} <span class="muted">{{ task.number }}</span>
          <SummaryLine :of="task" />
        </li>
      </ul>
      <AmountSums :of="chosen" />
      <TextRow v-model="comment" :label="say('comment')" multiline />
    </FormDialog>
  </PageFrame>
</template>

<style scoped>
.chosen {
  gap: 8px;
  max-height: 40vh;
  padding: 0;
  margin: 0;
  overflow-y: auto;
  list-style: none;
}
</style>
