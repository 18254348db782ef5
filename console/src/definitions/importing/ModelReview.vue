<script setup lang="ts">
/** A BPMN or yudao model: what it becomes, and what does not carry over. */
import { computed, ref, watch } from 'vue'
import { useRouter } from 'vue-router'

import { api, type Schemas } from '@/api/client'
import { ApiError } from '@/api/errors'
import { objectOf, patched } from '@/graph/drawing'
import GraphViewer from '@/graph/GraphViewer.vue'
import { useAction } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { useLoad } from '@/shared/loading'
import { common } from '@/shared/messages'

import ImportFailure from './ImportFailure.vue'
import { t } from './messages'
import ProblemList from './ProblemList.vue'

const COLOURS = { changed: 'processing', dropped: 'warning', blocked: 'error' }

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
  <a-skeleton v-if="conversion.loading" active />
  <ImportFailure :error="conversion.error" />
  <template v-if="conversion.data && !conversion.error">
    <GraphViewer :graph="body.graph" :height="400" />
    <ProblemList :problems="[...conversion.data.problems, ...conversion.data.warnings]" />
    <a-alert v-if="!report.length" type="success" show-icon :message="t('faithful')" />
  </template>
  <template v-if="report.length">
    <h2 class="subheading">{{ t('report') }}</h2>
    <ul class="rows">
      <li v-for="(note, index) in report" :key="index" style="overflow-wrap: anywhere">
        <a-tag :color="COLOURS[note.kind]">{{ t(`note.${note.kind}`) }}</a-tag>
        <strong>{{ note.element }}</strong>
        <div lang="en">{{ note.message }}</div>
      </li>
    </ul>
  </template>
  <template v-if="conversion.error">
    <FieldRow v-slot="{ id }" :label="t('timezone')"
      ><a-input :id="id" v-model:value="timezone" placeholder="Asia/Shanghai"
    /></FieldRow>
    <FieldRow v-slot="{ id }" :label="t('process')"><a-input :id="id" v-model:value="process" /></FieldRow>
  </template>
  <template v-else>
    <FieldRow v-slot="{ id }" :label="common('name')"
      ><a-input :id="id" v-model:value="name" :maxlength="256"
    /></FieldRow>
    <FieldRow v-slot="{ id }" :label="t('key')"><a-input :id="id" v-model:value="code" :maxlength="128" /></FieldRow>
  </template>
  <div class="row">
    <a-button v-if="conversion.error" type="primary" @click="conversion.reload()">{{ t('convert') }}</a-button>
    <a-button v-else type="primary" :disabled="!name || !code" :loading="create.busy.value" @click="create.run()">{{
      t('import')
    }}</a-button>
    <slot />
  </div>
</template>
