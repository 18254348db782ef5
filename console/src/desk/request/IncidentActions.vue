<script setup lang="ts">
/** What a manager can do about an incident. */
import { defineAsyncComponent, ref, shallowRef, useTemplateRef } from 'vue'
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
const REMEDIES = ['retry', 'assign', 'cancel'] as const
type Remedy = (typeof REMEDIES)[number]

const props = defineProps<{ incident: Schemas['Incident']; then: () => Promise<void> }>()
const { message } = useFeedback()

const remedy = ref<Remedy>()
const comment = ref('')
const users = ref<string[]>([])
const mending = shallowRef<{ schema: JsonObject; data: JsonObject }>()
const draft = shallowRef<JsonObject>({})
const form = useTemplateRef<{ validate: () => Promise<boolean> }>('form')

const { run: open } = useAction(async (chosen: Remedy) => {
  if (chosen === 'retry') {
    const path = { instance_id: props.incident.instance_id }
    const [{ data }, { schema }] = await Promise.all([
      api.get('/v1/instances/{instance_id}', { path }),
      api.get('/v1/instances/{instance_id}/progress', { path }),
    ])
    mending.value = isObject(data) ? { schema: objectOf(schema), data } : undefined
    draft.value = objectOf(data)
  }
  remedy.value = chosen
})

async function apply() {
  const path = { incident_id: props.incident.id }
  if (remedy.value === 'retry') {
    if (form.value && !(await form.value.validate())) return false
    const data = mergePatch(mending.value?.data ?? {}, draft.value)
    await api.post('/v1/incidents/{incident_id}/retry', { path, body: { data, comment: comment.value } })
  } else if (remedy.value === 'assign') {
    await api.post('/v1/incidents/{incident_id}/assign', { path, body: { users: users.value, comment: comment.value } })
  } else {
    await api.post('/v1/incidents/{incident_id}/cancel', { path, body: { reason: comment.value } })
  }
  void message.success(t('acted'))
  await props.then()
}
</script>

<template>
  <a-button v-for="each in REMEDIES" :key="each" size="small" :danger="each === 'cancel'" @click="open(each)">
    {{ t(`do.${each}`) }}
  </a-button>
  <FormDialog
    v-if="remedy"
    :title="t(`do.${remedy}`)"
    :ok-text="t(`do.${remedy}`)"
    :danger="remedy === 'cancel'"
    :incomplete="remedy === 'assign' && !users.length"
    :width="remedy === 'retry' ? 640 : 520"
    :submit="apply"
    @close="remedy = undefined"
  >
    <span class="muted">{{ t.or(`help.${remedy}`, describe(incident)) }}</span>
    <template v-if="remedy === 'retry' && mending">
      <a-alert type="warning" :message="describe(incident)" />
      <SchemaForm ref="form" v-model="draft" :schema="mending.schema" extensible />
    </template>
    <PickRow v-if="remedy === 'assign'" v-model="users" :label="t('people')" required />
    <TextRow v-model="comment" :label="t(remedy === 'cancel' ? 'reason' : 'comment')" multiline />
  </FormDialog>
</template>
