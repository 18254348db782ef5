<script setup lang="ts">
/** Creates a definition, empty, from a template or as a copy of `original`, and opens it in the designer. */
import { ref, watch } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import { t as graphText } from '@/graph/messages'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { language } from '@/shared/i18n'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import { t } from './messages'
import TemplateGallery from './TemplateGallery.vue'

const props = defineProps<{
  original?: Schemas['DesignSummary']
  categories?: { value: string; label: string }[]
  /** With this, a template is published at once, and the designer stays closed. */
  then?: () => Promise<void>
}>()

const router = useRouter()

const keyFor = (text: string) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-').slice(0, 128)
const name = ref(props.original ? `${props.original.name} 2` : '')
const code = ref(props.original ? `${props.original.code}-2` : '')
const category = ref<string>()
const unsent = useUnsent(`definition:${props.original?.id ?? ''}`, { name, code, category })
watch(name, (now, before) => {
  if (code.value === keyFor(before)) code.value = keyFor(now)
})

const template = ref<Schemas['Template']>()
watch(template, (now, before) => {
  if (name.value && name.value !== before?.title) return
  name.value = now?.title ?? ''
  code.value = now?.name ?? ''
})

async function install({ name: chosen }: Schemas['Template']) {
  const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions()
  const named = { key: code.value.trim(), title: name.value.trim() }
  const body = { ...named, language: language.value, timezone, publish: Boolean(props.then) }
  const { definition } = await api.post('/v1/templates/{name}/install', { path: { name: chosen }, body })
  await (props.then ? props.then() : router.push(`/definitions/${definition.id}/design`))
}

function startToEnd() {
  const node = (shape: 'wf-start' | 'wf-end', y: number) => ({
    id: `node_${crypto.randomUUID()}`,
    shape,
    x: 200,
    y,
    data: { title: graphText(shape) },
  })
  const [start, end] = [node('wf-start', 40), node('wf-end', 240)]
  const ends = { source: { cell: start.id, port: 'bottom' }, target: { cell: end.id, port: 'top' } }
  return { nodes: [start, end], edges: [{ id: `edge_${crypto.randomUUID()}`, shape: 'wf-edge', ...ends }] }
}
const definitionJson = startToEnd()

async function create() {
  if (template.value) return install(template.value)
  const body = { name: name.value.trim(), code: code.value.trim() }
  const prefix =
    body.code
      .replace(/[^a-z]/gi, '')
      .slice(0, 3)
      .toUpperCase() || 'REQ'
  const options = { settings: { number_format: `${prefix}-{year}-{seq:5}` } }
  const made = props.original
    ? await api.post('/workflow-definitions/{definition_id}/copy', { path: { definition_id: props.original.id }, body })
    : await api.post('/workflow-definitions', { body: { ...body, category: category.value, definitionJson, options } })
  await router.push(`/definitions/${made.id}/design`)
}
</script>

<template>
  <FormDialog
    :title="original ? t('ask', { action: t('do.copy'), name: original.name }) : t('new')"
    :ok-text="common('create')"
    :submit="create"
    :unsent="unsent"
    :width="original ? undefined : 680"
  >
    <TextRow v-model="name" :label="common('name')" required :maxlength="256" />
    <TextRow v-model="code" :label="t('key')" :help="t('keyHelp')" required :maxlength="128" />
    <FieldRow v-if="categories?.length && !template" v-slot="{ id }" :label="t('category')">
      <a-select :id="id" v-model:value="category" allow-clear :options="categories" />
    </FieldRow>
    <template v-if="!original">
      <h2 class="subheading">{{ t('templatesHelp') }}</h2>
      <TemplateGallery v-model="template" />
    </template>
  </FormDialog>
</template>
