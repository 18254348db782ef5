<script setup lang="ts">
/** What a starter or a manager does to a request as a whole. */
import { computed, ref } from 'vue'
import { api } from '@/api/client'
import { nameOf } from '@/shared/directory'
import FormDialog from '@/shared/FormDialog.vue'
import PickRow from '@/shared/PickRow.vue'
import RadioRow from '@/shared/RadioRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import { stepTitle, type InstanceDetail } from './instanceDetail'
import { t } from './messages'

const { action, detail, then } = defineProps<{
  action: 'urge' | 'withdraw' | 'reassign' | 'cancel'
  detail: InstanceDetail
  then: () => Promise<void>
}>()

const text = ref('')
const task = ref(detail.request.tasks[0]?.id)
const users = ref<string[]>([])
const unsent = useUnsent(`${action}:${detail.request.id}`, { text, users })
const ends = computed(() => action === 'withdraw' || action === 'cancel')
const tasks = computed(() =>
  detail.request.tasks.map(({ id, assignee, node_id }) => ({
    value: id,
    label: `${nameOf('user', assignee)} · ${stepTitle(detail, node_id)}`,
  })),
)

function send() {
  const [path, comment] = [{ instance_id: detail.request.id }, text.value]
  if (action === 'urge') return api.post('/v1/instances/{instance_id}/urge', { path, body: { comment } })
  if (action !== 'reassign')
    return api.post(`/v1/instances/{instance_id}/${action}`, { path, body: { reason: comment } })
  return api.post('/v1/tasks/{task_id}/reassign', {
    path: { task_id: task.value! },
    body: { user: users.value[0]!, comment },
  })
}
</script>

<template>
  <FormDialog
    :title="t(`do.${action}`)"
    :ok-text="t(`do.${action}`)"
    :danger="ends"
    :incomplete="action === 'reassign' && !users.length"
    :submit="() => send().then(then)"
    :unsent="unsent"
  >
    <template v-if="action === 'reassign'">
      <RadioRow v-model="task" :label="t('task')" :options="tasks" />
      <PickRow v-model="users" :label="t('person')" single required />
    </template>
    <span v-else class="muted">{{ t(`help.${action}`) }}</span>
    <TextRow v-model="text" :label="t(ends ? 'reason' : 'comment')" multiline />
  </FormDialog>
</template>
