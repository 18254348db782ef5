<script setup lang="ts">
/** A BPMN or yudao model: what it becomes, and what does not carry over. */
import { computed, ref, shallowRef, watch } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import { ApiError } from '@/api/errors'
import { objectOf, patched, type Json } from '@/api/json'
import { readDrawing } from '@/graph/drawing'
import GraphViewer from '@/graph/GraphViewer.vue'
import { useAction } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import ProblemList from '../ProblemList.vue'
import ConversionReport from './ConversionReport.vue'
import ImportFailure from './ImportFailure.vue'
import ModelQuestions from './ModelQuestions.vue'
import { t } from './messages'

const { model } = defineProps<{ model: { name: string; content: string } }>()
const router = useRouter()
const timezone = ref('')
const process = ref('')
const encoding = ref('')
const answers = ref<Record<string, string>>({})
const name = ref('')
const code = ref('')

const conversion = useLoad(() =>
  api.post('/v1/convert', {
    body: {
      content: model.content,
      answers: answers.value,
      encoding: encoding.value || undefined,
      timezone: timezone.value || undefined,
      process: process.value || undefined,
    },
  }),
)
watch(
  () => conversion.data,
  (data) => {
    if (!data) return
    code.value ||= data.name ?? model.name.replace(/\..*/, '')
    name.value ||= data.title ?? code.value
  },
)
const converted = computed(() => conversion.data && !conversion.error)
const specification = computed(() => objectOf(conversion.data?.specification))
const body = computed(() => objectOf(specification.value.body))

// A refusal that names only a wrong answer leaves the questions where they were.
const found = shallowRef<Partial<Pick<Schemas['Conversion'], 'report' | 'questions'>> & { graph?: Json }>({})
watch(
  () => conversion.loading,
  (loading) => {
    if (loading) return
    if (!conversion.error) found.value = { ...conversion.data, graph: body.value.graph }
    else if (conversion.error instanceof ApiError && conversion.error.details.report)
      found.value = conversion.error.details
  },
)
const report = computed(() => found.value.report ?? [])
const questions = computed(() => found.value.questions ?? [])
const onlyAsks = computed(
  () =>
    conversion.error instanceof ApiError &&
    Boolean(conversion.error.details.report) &&
    questions.value.some(({ answer }) => answer === null) &&
    !report.value.some(({ kind }) => kind === 'blocked'),
)
const unsent = ref(false)

function answer(given: Record<string, string>) {
  answers.value = given
  void conversion.reload()
}

const create = useAction(async () => {
  const options = { ...specification.value, body: patched(body.value, { graph: undefined }) }
  const texts = { name: name.value, code: code.value, description: conversion.data?.description }
  const made = await api.post('/workflow-definitions', {
    body: { ...texts, options, definitionJson: objectOf(body.value.graph) },
  })
  await router.push(`/definitions/${made.id}/design`)
})
</script>

<template>
  <a-skeleton v-if="conversion.loading && !found.report" active />
  <ImportFailure v-if="!onlyAsks" :error="conversion.error" />
  <div v-if="found.graph || questions.length" :class="{ beside: found.graph && questions.length }">
    <GraphViewer v-if="found.graph" :graph="found.graph" :height="400" />
    <ModelQuestions
      v-if="questions.length"
      v-model:unsent="unsent"
      :questions="questions"
      :busy="conversion.loading"
      @answer="answer"
    />
  </div>
  <template v-if="conversion.data && !conversion.error">
    <ProblemList
      :problems="[...conversion.data.problems, ...conversion.data.warnings]"
      :drawing="readDrawing(body.graph)"
    />
    <a-alert v-if="!report.length" type="success" show-icon :message="t('faithful')" />
  </template>
  <ConversionReport v-if="report.length" :notes="report" />
  <details :open="Boolean(conversion.error) && !report.length">
    <summary class="muted">{{ t('options') }}</summary>
    <form class="stack" style="margin-top: 12px" @submit.prevent="conversion.reload()">
      <TextRow v-model="timezone" :label="t('timezone')" placeholder="Asia/Shanghai" />
      <TextRow v-model="encoding" :label="t('encoding')" placeholder="gbk" />
      <TextRow v-model="process" :label="t('process')" />
      <div>
        <a-button html-type="submit">{{ t('convert') }}</a-button>
      </div>
    </form>
  </details>
  <template v-if="converted">
    <TextRow v-model="name" :label="common('name')" required :maxlength="256" />
    <TextRow v-model="code" :label="t('key')" required :maxlength="128" />
  </template>
  <div class="row">
    <a-button
      v-if="converted"
      type="primary"
      :disabled="!name || !code || unsent || conversion.loading"
      :loading="create.busy.value"
      @click="create.run()"
    >
      {{ t('import') }}
    </a-button>
    <slot />
  </div>
</template>

<style scoped>
.beside {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr));
  gap: 16px;
}
</style>
