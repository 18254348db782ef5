<script setup lang="ts">
/** Runs the draft on sample data, and lights up its route and people. */
import { computed, onUnmounted, ref, shallowRef, useTemplateRef, watch } from 'vue'
import { api, type Schemas } from '@/api/client'
import { objectOf, stringifyJson, textOf, type JsonObject } from '@/api/json'
import DataView from '@/forms/DataView.vue'
import { flattened, withoutFields } from '@/forms/schema'
import SchemaForm from '@/forms/SchemaForm.vue'
import { dataOf, idOf } from '@/graph/drawing'
import type { Highlights } from '@/graph/highlights'
import { assigneeRulesOf } from '@/graph/keys'
import { me } from '@/session/session'
import { saveFile } from '@/shared/browser'
import { nameOf } from '@/shared/directory'
import DirectorySelect from '@/shared/DirectorySelect.vue'
import { describeError } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { boxesAreValid } from '@/shared/validity'
import { meaningOf } from './checking'
import { specificationOf } from './draft'
import { t } from './messages'
import { explanationOf, headlineOf } from './problemText'
import { sampleSchema } from './sampleSchema'
import { scenarioOf } from './scenario'
import { useStudio } from './studio'

defineProps<{ blocked: boolean }>()
const { design, effective: draft, schema, computedNames, spotlight, titleOf } = useStudio()
const drawing = computed(() => draft.value.drawing)

const data = ref<JsonObject>({})
const starter = ref(me.value?.user ? [me.value.user.id] : [])
const assignees = ref<Record<string, string[]>>({})
const result = shallowRef<Schemas['Preview']>()
const failure = shallowRef<unknown>()
const busy = ref(false)

/** An input that is not an object is asked for as a form's one field. */
const kind = computed(() => textOf(objectOf(draft.value.options.input_type).kind) || 'OBJECT')
const form = computed<JsonObject>(() => {
  if (kind.value === 'OBJECT')
    return withoutFields(flattened(schema.value ?? sampleSchema(drawing.value)), computedNames.value)
  return { type: 'object', properties: { value: { type: kind.value.toLowerCase(), title: t('preview.input') } } }
})
const chosenByStarter = computed(() =>
  drawing.value.nodes.filter((node) => assigneeRulesOf(dataOf(node)).includes('starter-choice')).map(idOf),
)
const namesOf = (ids: string[]) => ids.map((id) => nameOf('user', id)).join(', ')

const inputs = useTemplateRef('inputs')
let turn = 0

/** A route is shown only beside the draft and the inputs that gave it, so an answer still on its way is dropped too. */
function forget() {
  turn++
  busy.value = false
  result.value = failure.value = undefined
}

const start = () => ({
  starter: starter.value[0],
  input: kind.value === 'OBJECT' ? data.value : (data.value.value ?? null),
  assignees: Object.fromEntries(
    Object.entries(assignees.value).filter(([id, users]) => users.length && chosenByStarter.value.includes(id)),
  ),
})

const saveScenario = (preview: Schemas['Preview']) =>
  saveFile(
    new Blob([scenarioOf(design.value.code, start(), preview, drawing.value)]),
    `${design.value.code}-preview.yaml`,
  )

async function run() {
  forget()
  if (!boxesAreValid(inputs.value)) return
  const mine = turn
  busy.value = true
  const body = { ...start(), specification: specificationOf(draft.value) }
  await api
    .post('/v1/workflow-definitions/{definition_id}/preview', { path: { definition_id: design.value.id }, body })
    .then(
      (preview) => mine === turn && (result.value = preview),
      (error: unknown) => mine === turn && (failure.value = error),
    )
  if (mine === turn) busy.value = false
}

function highlightsOf({ nodes, edges, steps, problems }: Schemas['Preview']): Highlights {
  return Object.fromEntries([
    ...[...nodes, ...edges].map((id) => [id, { tone: 'passed' }]),
    ...steps.map((step) => [step.node_id, { tone: 'passed', label: namesOf(step.assignees) }]),
    ...problems.map((problem) => [problem.node_id, { tone: 'error', label: headlineOf(problem) }]),
  ]) as Highlights
}

watch(
  () => result.value && highlightsOf(result.value),
  (highlights) => (spotlight.value = highlights),
)
watch(() => meaningOf(draft.value) + stringifyJson([data.value, starter.value, assignees.value]), forget)
onUnmounted(() => (spotlight.value = undefined))
</script>

<template>
  <span class="muted">{{ t('preview.help') }}</span>
  <FieldRow v-slot="{ id }" :label="t('preview.starter')">
    <DirectorySelect :id="id" v-model="starter" kind="user" single />
  </FieldRow>
  <div ref="inputs" @input="forget"><SchemaForm v-model="data" :schema="form" /></div>
  <FieldRow v-for="nodeId in chosenByStarter" :key="nodeId" v-slot="{ id }" :label="titleOf(nodeId)">
    <DirectorySelect :id="id" v-model="assignees[nodeId]" kind="user" />
  </FieldRow>
  <a-alert v-if="blocked" type="warning" :message="t('preview.blocked')" />
  <a-button type="primary" :disabled="blocked" :loading="busy" @click="run">{{ t('preview.run') }}</a-button>
  <a-alert v-if="failure" type="error" :message="describeError(failure)" />
  <DataView v-if="Object.keys(result?.computed ?? {}).length" :data="objectOf(result?.computed)" :schema="schema" />
  <a-timeline v-if="result" style="margin-top: 8px">
    <a-timeline-item v-for="step in result.steps" :key="step.node_id" color="green">
      <strong>{{ titleOf(step.node_id) }}</strong>
      <div class="muted">{{ namesOf(step.assignees) }}</div>
    </a-timeline-item>
    <a-timeline-item v-for="(problem, index) in result.problems" :key="index" color="red">
      <strong>{{ titleOf(problem.node_id ?? '') }}</strong>
      <div>{{ explanationOf(problem, drawing) }}</div>
    </a-timeline-item>
    <a-timeline-item :color="result.status === 'approved' ? 'green' : 'red'">
      {{ t.or(`preview.${result.status}`, t('preview.stopped')) }}
    </a-timeline-item>
  </a-timeline>
  <a-button v-if="result" @click="saveScenario(result)">{{ t('preview.save') }}</a-button>
</template>
