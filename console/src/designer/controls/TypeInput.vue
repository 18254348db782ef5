<script setup lang="ts">
/** A specification's `input_type` or `output_type`. */
import { computed, defineAsyncComponent, ref, useTemplateRef, watch } from 'vue'
import { objectOf, textOf, type JsonObject } from '@/api/json'
import { useAction, useFeedback } from '@/shared/feedback'
import { boxesAreValid } from '@/shared/validity'
import { useRenaming } from '../renaming'
import { useStudio } from '../studio'
import { t } from './messages'
import NameSelect from './NameSelect.vue'

const FieldEditor = defineAsyncComponent(() => import('@/forms/FieldEditor.vue'))

const SOURCES = ['schema', 'form', 'collection', 'none'] as const
const KINDS = ['STRING', 'NUMBER', 'INTEGER', 'BOOLEAN', 'ARRAY'] as const

const props = defineProps<{ id?: string; input?: boolean }>()
const type = defineModel<JsonObject>({ required: true })
const studio = useStudio()
const { catalog } = studio
const { confirm } = useFeedback()

const stated = computed(
  () => KINDS.find((kind) => kind === type.value.kind) ?? SOURCES.find((key) => key in type.value) ?? 'none',
)
// "A stored form" is chosen before there is a name to store.
const source = ref<string>(stated.value)
watch(stated, (now) => {
  if (now !== 'none' || !['form', 'collection'].includes(source.value)) source.value = now
})
const editing = ref(false)
const schema = computed({
  get: () => objectOf(type.value.schema),
  set: (next) => (type.value = { ...type.value, schema: next }),
})

const options = computed(() => [
  ...SOURCES.filter((key) => key !== 'collection' || props.input).map((value) => ({
    value,
    label: t(`source.${value}`),
  })),
  ...KINDS.map((value) => ({ value, label: t(`kind.${value}`) })),
])

const fieldCount = computed(() => Object.keys(objectOf(schema.value.properties)).length)

const renaming = props.input ? useRenaming(studio) : undefined
watch(editing, (open) => open && renaming?.begin(), { flush: 'post' })
const editor = useTemplateRef('editor')
const finish = useAction(async () => {
  if (!boxesAreValid(editor.value)) return
  await renaming?.carry()
  editing.value = false
})

async function choose(choice: unknown) {
  const question = { title: t('discardFields', { n: fieldCount.value }), content: t('discardFields.text') }
  if (fieldCount.value && !(await confirm({ ...question, okText: t('discardFields.ok'), danger: true }))) return
  source.value = String(choice)
  editing.value = choice === 'schema'
  const own = choice === 'schema' ? { schema: catalog.schemaOf(type.value) ?? { type: 'object', properties: {} } } : {}
  type.value = { kind: KINDS.find((kind) => kind === choice) ?? 'OBJECT', ...own }
}
</script>

<template>
  <div class="stack" style="gap: 8px">
    <a-select :id="id" :value="source" :options="options" :virtual="false" :list-height="320" @change="choose" />
    <NameSelect
      v-if="source === 'form' || source === 'collection'"
      :model-value="textOf(type[source])"
      :options="source === 'form' ? catalog.forms() : catalog.collections()"
      :aria-label="t(`source.${source}`)"
      @update:model-value="type = { kind: 'OBJECT', ...($event && { [source]: $event }) }"
    />
    <a-button v-if="source === 'schema'" :disabled="false" @click="editing = true">
      {{ t('editFields', { n: fieldCount }) }}
    </a-button>
    <a-modal :open="editing" :title="t('fields')" :width="1040" destroy-on-close @cancel="finish.run()">
      <div ref="editor"><FieldEditor v-model="schema" @rename="renaming?.note" /></div>
      <template #footer>
        <a-button type="primary" :disabled="false" :loading="finish.busy.value" @click="finish.run()">{{
          t('done')
        }}</a-button>
      </template>
    </a-modal>
  </div>
</template>
