<script setup lang="ts">
/** What a manager can do about an incident. */
import { computed, defineAsyncComponent, ref, shallowRef, useTemplateRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { isObject, objectOf, type JsonObject } from '@/api/json'
import { mergePatch } from '@/forms/schema'
import { useAction, useFeedback } from '@/shared/feedback'
import FormDialog from '@/shared/FormDialog.vue'
import PickRow from '@/shared/PickRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { describe } from '@/wording/describe'
import { t } from './messages'

const SchemaForm = defineAsyncComponent(() => import('@/forms/SchemaForm.vue'))
const RESOLUTIONS = ['retry', 'assign', 'cancel'] as const
type Resolution = (typeof RESOLUTIONS)[number]

const props = defineProps<{ incident: Schemas['Incident']; then: () => Promise<void> }>()
const { message } = useFeedback()

const resolution = ref<Resolution>()
const comment = ref('')
const reason = ref('')
const users = ref<string[]>([])
const correctable = shallowRef<{ schema: JsonObject; data: JsonObject }>()
const draft = shallowRef<JsonObject>({})
const form = useTemplateRef<{ validate: () => Promise<boolean> }>('form')

/** The incident that the dialog acts on. A step that stops again has a new one. */
const current = shallowRef(props.incident)
const stoppedAgain = computed(() => current.value.id !== props.incident.id)
let known = new Set<string>()

async function load() {
  const path = { instance_id: props.incident.instance_id }
  const [{ data, incidents }, { schema }] = await Promise.all([
    api.get('/v1/instances/{instance_id}', { path }),
    api.get('/v1/instances/{instance_id}/progress', { path }),
  ])
  known = new Set(incidents.map(({ id }) => id))
  correctable.value = isObject(data) ? { schema: objectOf(schema), data } : undefined
  draft.value = objectOf(data)
}

const { run: open } = useAction(async (chosen: Resolution) => {
  await load()
  current.value = props.incident
  resolution.value = chosen
})

function send() {
  const path = { incident_id: current.value.id }
  if (resolution.value === 'cancel')
    return api.post('/v1/incidents/{incident_id}/cancel', { path, body: { reason: comment.value } })
  if (resolution.value === 'assign') {
    const body = { users: users.value, comment: comment.value, reason: reason.value.trim() || undefined }
    return api.post('/v1/incidents/{incident_id}/assign', { path, body })
  }
  const data = mergePatch(correctable.value?.data ?? {}, draft.value)
  return api.post('/v1/incidents/{incident_id}/retry', { path, body: { data, comment: comment.value } })
}

async function apply() {
  if (form.value && !(await form.value.validate())) return false
  const { instance } = await send()
  const opened = instance.incidents.filter(({ id }) => !known.has(id))
  const again = opened.find(({ node_id }) => node_id === current.value.node_id)
  if (again) {
    current.value = again
    await load()
    return false
  }
  if (opened[0]) void message.warning(t('stoppedLater', { step: opened[0].node_title }), 6)
  else if (instance.status === 'failed') void message.warning(t('endedInFailure'), 6)
  else void message.success(t(resolution.value === 'retry' ? 'retried' : 'acted'))
  current.value = props.incident
  await props.then()
}

function close() {
  resolution.value = undefined
  if (stoppedAgain.value) void props.then()
}
</script>

<template>
  <a-button v-for="each in RESOLUTIONS" :key="each" size="small" :danger="each === 'cancel'" @click="open(each)">
    {{ t(`do.${each}`) }}
  </a-button>
  <FormDialog
    v-if="resolution"
    :title="t(`do.${resolution}`)"
    :ok-text="t(`do.${resolution}`)"
    :danger="resolution === 'cancel'"
    :incomplete="resolution === 'assign' && !users.length"
    :width="resolution === 'retry' ? 640 : 520"
    :submit="apply"
    @close="close"
  >
    <span class="muted">{{ t.or(`help.${resolution}`, describe(current)) }}</span>
    <a-alert v-if="stoppedAgain" type="error" show-icon :message="t('stoppedAgain')" :description="describe(current)" />
    <a-alert v-else-if="resolution === 'retry'" type="warning" :message="describe(current)" />
    <SchemaForm
      v-if="resolution === 'retry' && correctable"
      ref="form"
      v-model="draft"
      :schema="correctable.schema"
      extensible
    />
    <PickRow v-if="resolution === 'assign'" v-model="users" :label="t('people')" required />
    <TextRow
      v-if="resolution === 'assign'"
      v-model="reason"
      name="reason"
      :label="t('reason')"
      :help="t('assignReasonHelp')"
    />
    <TextRow v-model="comment" :label="t(resolution === 'cancel' ? 'reason' : 'comment')" multiline />
  </FormDialog>
</template>
