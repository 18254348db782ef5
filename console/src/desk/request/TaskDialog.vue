<script setup lang="ts">
/** Asks for what one task action needs, and takes it. */
import { computed, ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import type { JsonObject } from '@/api/json'
import { nameOf } from '@/shared/directory'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import PickRow from '@/shared/PickRow.vue'
import RadioRow from '@/shared/RadioRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import { t as desk } from '../messages'
import { stated, type Assignees } from '../parts/assignees'
import { isStart, stepTitle, type InstanceDetail, type Task } from './instanceDetail'
import { t } from './messages'

const POSITIONS = ['before', 'after', 'alongside'] as const

const { action, task, detail, patch, then } = defineProps<{
  action: Task['actions'][number]
  task: Task
  detail: InstanceDetail
  patch: JsonObject
  then: () => Promise<void>
}>()

const comment = ref('')
const users = ref<string[]>([])
const position = ref<(typeof POSITIONS)[number]>('before')
const target = ref(task.return_targets[0])
const choices = ref<Assignees>({})
const unsent = useUnsent(`${action}:${task.id}`, { comment, users, position, target, choices })

const takesOne = computed(() => action === 'transfer' || action === 'delegate')
const takesSeveral = computed(() => action === 'add-signers' || action === 'remove-signers' || action === 'copy')
const approves = computed(() => action === 'approve' || (action === 'add-signers' && position.value === 'after'))
const choosesPeople = computed(() => approves.value || action === 'resubmit')
const sendsForm = computed(() => choosesPeople.value || action === 'reject')
const needsComment = computed(
  () => task.comment_required && (approves.value || action === 'reject' || action === 'return'),
)

const targets = computed(() =>
  task.return_targets.map((value) => ({
    value,
    label: isStart(detail, value) ? t('theStarter') : stepTitle(detail, value),
  })),
)

async function act() {
  const body: Schemas['ActionRequest'] = {
    comment: comment.value,
    ...(sendsForm.value && { data: patch }),
    ...(choosesPeople.value && { assignees: stated(choices.value) }),
    ...(takesOne.value && { user: users.value[0] }),
    ...(takesSeveral.value && { users: users.value }),
    ...(action === 'add-signers' && { position: position.value }),
    ...(action === 'return' && { target: target.value }),
  }
  await api.post('/v1/tasks/{task_id}/{action}', { path: { task_id: task.id, action }, body })
  unsent.forget()
  await then()
}
</script>

<template>
  <FormDialog
    :title="t(`do.${action}`)"
    :ok-text="t(`do.${action}`)"
    :danger="action === 'reject'"
    :incomplete="(takesOne || takesSeveral) && !users.length"
    :submit="act"
    :unsent="unsent"
  >
    <span class="muted">{{ t.or(`help.${action}`, detail.request.title) }}</span>
    <FieldRow v-if="action === 'remove-signers'" :label="t('people')" group required>
      <a-checkbox-group
        v-model:value="users"
        :options="task.removable_signers.map((value) => ({ value, label: nameOf('user', value) }))"
      />
    </FieldRow>
    <PickRow
      v-else-if="takesOne || takesSeveral"
      v-model="users"
      :label="t(takesOne ? 'person' : 'people')"
      :single="takesOne"
      required
    />
    <RadioRow
      v-if="action === 'add-signers'"
      v-model="position"
      :label="t('position')"
      :options="POSITIONS.map((value) => ({ value, label: t(`position.${value}`) }))"
    />
    <RadioRow v-if="action === 'return'" v-model="target" :label="t('returnTo')" :options="targets" />
    <PickRow
      v-for="node in choosesPeople ? task.choice_nodes.filter((id) => id !== task.node_id) : []"
      :key="node"
      v-model="choices[node]"
      :label="desk('peopleFor', { step: stepTitle(detail, node) })"
    />
    <TextRow v-model="comment" :label="t('comment')" :required="needsComment" multiline />
    <a-alert v-if="!sendsForm && Object.keys(patch).length" type="warning" show-icon :message="t('editsUnsent')" />
  </FormDialog>
</template>
