<script setup lang="ts">
import { computed, ref, shallowRef, useTemplateRef } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import { hasStatus } from '@/api/errors'
import { objectOf, textOf, type Json, type JsonObject } from '@/api/json'
import FilesInput from '@/files/FilesInput.vue'
import { provideComputed } from '@/forms/computing'
import { computedNames, fieldsOf, flattened, withDefaults } from '@/forms/schema'
import SchemaForm from '@/forms/SchemaForm.vue'
import { useAction, useFeedback } from '@/shared/feedback'
import PickRow from '@/shared/PickRow.vue'
import SectionCard from '@/shared/SectionCard.vue'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import UnsentNotice from '@/shared/UnsentNotice.vue'
import { boxesAreValid } from '@/shared/validity'
import { useRefusal } from '@/wording/refusal'
import { t } from '../messages'
import ActionBar from '../parts/ActionBar.vue'
import { stated, type Assignees } from '../parts/assignees'
import TwoColumns from '../parts/TwoColumns.vue'
import RoutePreview from './RoutePreview.vue'

const props = defineProps<{ form: Schemas['StartForm']; earlier?: unknown; like?: string }>()

/** A read-only field with no default is for a later step to fill. */
function askable(whole: JsonObject): JsonObject {
  const fields = fieldsOf(whole).filter(
    ({ schema, required }) => required || !schema.readOnly || 'default' in schema || schema['x-computed'],
  )
  return { ...whole, properties: Object.fromEntries(fields.map((field) => [field.name, field.schema])) }
}

// An input that is not an object is asked for as a form of one field.
const isWrapped = props.form.kind !== 'OBJECT'
const schema = computed<JsonObject>(() => {
  const value = { type: props.form.kind.toLowerCase(), title: t('value') }
  return isWrapped ? { properties: { value }, required: ['value'] } : askable(flattened(objectOf(props.form.schema)))
})
const derived = computedNames(schema.value)
const declared = fieldsOf(schema.value)
  .map((field) => field.name)
  .filter((name) => !derived.includes(name))

function initial(): JsonObject {
  if (isWrapped) return { value: props.earlier as Json }
  const isAsked = (name: string) => (declared.length ? declared.includes(name) : !derived.includes(name))
  const kept = Object.entries(objectOf(props.earlier)).filter(([name]) => isAsked(name))
  return withDefaults(schema.value, Object.fromEntries(kept))
}

const data = shallowRef(initial())
provideComputed(
  () => schema.value,
  () => data.value,
  (typed) =>
    api.post('/v1/startable/{definition_id}/compute', {
      path: { definition_id: props.form.id },
      body: { data: typed },
    }),
)
const choices = ref<Assignees>({})
const title = ref('')
const businessKey = ref('')
const files = ref<string[]>([])
const unsent = useUnsent(`start:${props.form.id}:${props.like ?? ''}`, { data, choices, title, businessKey, files })
const request = computed(() => ({ input: isWrapped ? data.value.value : data.value, assignees: stated(choices.value) }))

const router = useRouter()
const { message } = useFeedback()
const fields = useTemplateRef('fields')
const { refusal, refusalText } = useRefusal()
const holder = computed(() => (hasStatus(refusal.value, 409) ? textOf(refusal.value.details.instance_id) : ''))

/** A step that the starter must staff, that this input reaches, and that has nobody. */
async function unstaffedStep() {
  const open = props.form.starter_choices.filter(({ node_id }) => !choices.value[node_id]?.length)
  if (!open.length) return undefined
  const path = { definition_id: props.form.id }
  const { problems } = await api.post('/v1/workflow-definitions/{definition_id}/preview', { path, body: request.value })
  return open.find(({ node_id }) => problems.some((problem) => problem.node_id === node_id))
}

async function start() {
  const unstaffed = await unstaffedStep()
  if (unstaffed) throw new Error(t('choosePeople', { step: unstaffed.title }))
  const { id: definition, version } = props.form
  const named = { title: title.value.trim(), business_key: businessKey.value.trim() || undefined }
  const { instance } = await api.post('/v1/instances', {
    body: { definition, version, ...request.value, ...named, attachments: files.value },
  })
  unsent.forget()
  void message.success(t('submitted'))
  await router.replace(`/requests/${instance.id}`)
}

const { run: submit, busy } = useAction(async () => {
  refusal.value = undefined
  if ((await fields.value?.validate()) && boxesAreValid())
    await start().catch((error: unknown) => (refusal.value = error))
})
</script>

<template>
  <TwoColumns>
    <SectionCard :title="t('details')">
      <UnsentNotice :of="unsent" />
      <span v-if="!declared.length" class="muted">{{ t('freeForm') }}</span>
      <SchemaForm ref="fields" v-model="data" :schema="schema" />
      <details>
        <summary class="muted">{{ t('moreOptions') }}</summary>
        <div class="stack" style="margin-top: 12px">
          <TextRow v-model="title" name="title" :label="t('title')" :help="t('titleHelp')" :maxlength="256" />
          <TextRow v-model="businessKey" name="business_key" :label="t('businessKey')" :help="t('businessKeyHelp')" />
        </div>
      </details>
    </SectionCard>
    <SectionCard :title="t('attachments')">
      <FilesInput v-model="files" />
    </SectionCard>
    <template #side>
      <SectionCard :title="t('route')">
        <PickRow
          v-for="step in form.starter_choices"
          :key="step.node_id"
          v-model="choices[step.node_id]"
          :label="t('peopleFor', { step: step.title })"
        />
        <RoutePreview :form="form" :request="request" :schema="schema" :data="data" />
      </SectionCard>
    </template>
  </TwoColumns>
  <ActionBar>
    <a-alert v-if="refusal" type="error" show-icon :message="refusalText" style="width: 100%">
      <template v-if="holder" #action>
        <router-link :to="`/requests/${holder}`" target="_blank">{{ t('openExisting') }}</router-link>
      </template>
    </a-alert>
    <a-button type="primary" class="main" :loading="busy" @click="submit()">{{ t('submit') }}</a-button>
  </ActionBar>
</template>
