<script setup lang="ts">
/** A BPMN or yudao model: what it becomes, and what does not carry over. */
import { computed, ref, watch } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import { ApiError } from '@/api/errors'
import { objectOf, patched } from '@/api/json'
import { readDrawing } from '@/graph/drawing'
import GraphViewer from '@/graph/GraphViewer.vue'
import { useAction } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import ProblemList from '../ProblemList.vue'
import ConversionReport from './ConversionReport.vue'
import ImportFailure from './ImportFailure.vue'
import { t } from './messages'

const { model } = defineProps<{ model: { name: string; source: string } }>()
const router = useRouter()
const timezone = ref('')
const process = ref('')
const name = ref('')
const code = ref('')

const conversion = useLoad(() =>
  api.post('/v1/convert', {
    body: { source: model.source, timezone: timezone.value || undefined, process: process.value || undefined },
  }),
)
watch(
  () => conversion.data,
  (data) => {
    code.value = data?.name ?? model.name.replace(/\..*/, '')
    name.value = data?.title ?? code.value
  },
)
const converted = computed(() => conversion.data && !conversion.error)
const specification = computed(() => objectOf(conversion.data?.specification))
const body = computed(() => objectOf(specification.value.body))
const report = computed(() => {
  const notes = conversion.error instanceof ApiError ? conversion.error.details.report : conversion.data?.report
  return (notes ?? []) as Schemas['ConversionNote'][]
})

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
  <a-skeleton v-if="conversion.loading && !conversion.data" active />
  <ImportFailure :error="conversion.error" />
  <template v-if="conversion.data && !conversion.error">
    <GraphViewer :graph="body.graph" :height="400" />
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
      :disabled="!name || !code"
      :loading="create.busy.value"
      @click="create.run()"
    >
      {{ t('import') }}
    </a-button>
    <slot />
  </div>
</template>
