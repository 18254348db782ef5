<script setup lang="ts">
/** The actions that the server offers the reader, the likeliest as buttons and the rest one press away. */
import { DownOutlined, UpOutlined } from '@ant-design/icons-vue'
import { computed, nextTick, ref, shallowRef } from 'vue'
import { useRouter } from 'vue-router'

import { api } from '@/api/client'
import { stringifyJson, type JsonObject } from '@/api/json'
import { uploadsEnded } from '@/files/transfer'
import { me } from '@/session/session'
import { isPhone } from '@/shared/browser'
import { useFeedback } from '@/shared/feedback'
import { common } from '@/shared/messages'
import { boxesAreValid } from '@/shared/validity'

import ActionBar from '../parts/ActionBar.vue'
import type { InstanceDetail, Task } from './instanceDetail'
import { t } from './messages'
import MigrationDialog from './MigrationDialog.vue'
import RequestDialog from './RequestDialog.vue'
import TaskDialog from './TaskDialog.vue'

/** In the order shown. */
const ON_TASKS = [
  'approve',
  'resubmit',
  'resolve',
  'reject',
  'return',
  'transfer',
  'claim',
  'release',
  'delegate',
  'add-signers',
  'remove-signers',
  'copy',
  'recall',
] as const
const ON_REQUEST = ['urge', 'withdraw', 'reassign', 'cancel', 'migrate'] as const
const PRIMARY: readonly string[] = ['approve', 'resubmit', 'resolve']
const DESTRUCTIVE: readonly string[] = ['reject', 'withdraw', 'cancel']

type Offer =
  | { action: (typeof ON_TASKS)[number]; task: Task }
  | { action: (typeof ON_REQUEST)[number] | 'again'; task?: undefined }

const props = defineProps<{
  detail: InstanceDetail
  task?: Task
  patch: JsonObject
  validate: () => Promise<boolean>
  reload: () => Promise<void>
}>()
const router = useRouter()
const { message } = useFeedback()

const offers = computed((): Offer[] => {
  const { request, progress, tasks } = props.detail
  const usable = tasks.filter((each) => each === props.task || each.state === 'done')
  const canRepeat = request.status !== 'running' && !request.parent_id && request.starter === me.value?.user?.id
  return [
    ...ON_TASKS.flatMap((action) =>
      usable.filter((each) => each.actions.includes(action)).map((task) => ({ action, task })),
    ),
    ...ON_REQUEST.filter((action) => progress.actions.includes(action))
      .filter((action) => action !== 'reassign' || request.tasks.length)
      .filter((action) => action !== 'urge' || props.task?.kind !== 'resubmit')
      .map((action) => ({ action })),
    ...(canRepeat ? [{ action: 'again' as const }] : []),
  ]
})
const expanded = ref(false)
const room = computed(() => (isPhone.value ? 2 : 4))
const folds = computed(() => offers.value.length > room.value + (isPhone.value ? 0 : 1))
const first = computed(() => (folds.value ? offers.value.slice(0, room.value) : offers.value))

const chosen = shallowRef<Offer>()
const nextTask = ref<string>()

/** The page may have been open for hours, so it catches up before it asks the reader for anything. */
async function isStillOffered({ action, task }: Offer) {
  const shown = props.detail.request
  // If this read fails, the action itself still gets the server's answer.
  const now = await api.get('/v1/instances/{instance_id}', { path: { instance_id: shown.id } }).catch(() => shown)
  if (stringifyJson(now) === stringifyJson(shown)) return true
  await props.reload()
  await nextTick()
  const offered = offers.value.some((each) => each.action === action && each.task?.id === task?.id)
  return offered && stringifyJson(props.detail.request.data) === stringifyJson(shown.data)
}

async function choose(offer: Offer) {
  const { id, definition_id } = props.detail.request
  if (offer.action === 'again') return router.push({ path: `/start/${definition_id}`, query: { like: id } })
  if (!(await isStillOffered(offer))) return void message.warning(t('movedOn'), 6)
  const sendsForm = offer.action === 'approve' || offer.action === 'resubmit'
  // These send the edits too, but do not need the form to be complete.
  const sendsEdits = offer.action === 'reject' || offer.action === 'add-signers'
  if (sendsEdits && !(await uploadsEnded().then(() => boxesAreValid()))) return
  if (!sendsForm || (await props.validate())) chosen.value = offer
}

async function acted() {
  void message.success(t('acted'))
  const wasTask = chosen.value?.task
  await props.reload()
  expanded.value = false
  // Only a short cut: the action stands whether or not the list can be read.
  const inbox = wasTask && (await api.get('/v1/tasks', { query: { limit: 1 } }).catch(() => undefined))
  nextTask.value = inbox?.items[0]?.id
}

/** A refusal may mean that someone else got there first, so a closed dialog leaves a fresh page behind. */
function close(refused?: boolean) {
  chosen.value = undefined
  if (refused) void props.reload()
}
</script>

<template>
  <ActionBar v-if="offers.length || nextTask">
    <a-button v-if="nextTask && !task" type="primary" class="main" @click="router.replace(`/tasks/${nextTask}`)">
      {{ t('next') }}
    </a-button>
    <a-button
      v-for="offer in first"
      :key="offer.action"
      class="main"
      :type="PRIMARY.includes(offer.action) ? 'primary' : 'default'"
      :danger="DESTRUCTIVE.includes(offer.action)"
      @click="choose(offer)"
    >
      {{ t(`do.${offer.action}`) }}
    </a-button>
    <a-button v-if="folds" type="text" :aria-expanded="expanded" @click="expanded = !expanded">
      {{ common('more')
      }}<component :is="expanded ? DownOutlined : UpOutlined" aria-hidden="true" style="font-size: 10px" />
    </a-button>
    <div v-if="folds && expanded" class="row wrap" style="width: 100%">
      <a-button
        v-for="offer in offers.slice(room)"
        :key="offer.action"
        :danger="DESTRUCTIVE.includes(offer.action)"
        @click="choose(offer)"
      >
        {{ t(`do.${offer.action}`) }}
      </a-button>
    </div>
  </ActionBar>
  <TaskDialog v-if="chosen?.task" v-bind="chosen" :detail="detail" :patch="patch" :then="acted" @close="close" />
  <MigrationDialog v-else-if="chosen?.action === 'migrate'" :detail="detail" :then="acted" @close="close" />
  <RequestDialog
    v-else-if="chosen && chosen.action !== 'again'"
    :action="chosen.action"
    :detail="detail"
    :then="acted"
    @close="close"
  />
</template>
