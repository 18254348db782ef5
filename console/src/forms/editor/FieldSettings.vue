<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue'
import { isExact, patched, textOf, type JsonObject } from '@/api/json'
import ExactInput from '@/shared/ExactInput.vue'
import { useFeedback } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { useValidity } from '@/shared/validity'
import ValueInput from '../inputs/ValueInput.vue'
import { t } from '../messages'
import { choicesOf, fieldsOf, isGrouped, type Field } from '../schema'
import { mistakesIn } from '../validation'
import FieldList from './FieldList.vue'
import { FIRST_PART, innerOf, retyped, templateOf, TEMPLATES, withInner, withOptions, type Template } from './fields'
import { nameFrom, useNaming } from './naming'

const LIMITS = {
  number: ['minimum', 'maximum'],
  integer: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
} as const

const props = defineProps<{ field: Field; taken: string[]; above: string[] }>()
const emit = defineEmits<{ change: [field: Field] }>()

const schema = computed(() => props.field.schema)
const template = computed(() => templateOf(schema.value))
const change = (changes: Partial<Field>) => emit('change', { ...props.field, ...changes })
const set = (changes: JsonObject) => change({ schema: patched(schema.value, changes) })

const naming = useNaming()
const path = computed(() => [...props.above, props.field.name])

function relabel(title: string) {
  const follows = naming.follows(path.value)
  const name = follows ? nameFrom(title, props.taken, 'field') : props.field.name
  change({ name, schema: patched(schema.value, { title: title || undefined }) })
}

// While the box holds a name that cannot be used, the field has the one from before the edit, not a half-typed one.
const name = ref(props.field.name)
let [beforeEdit, given] = [name.value, name.value]
watch(
  () => props.field.name,
  (now) => now === given || (name.value = beforeEdit = given = now),
)
const nameMistake = computed(() => {
  if (!name.value.trim()) return t('rule.required')
  return props.taken.includes(name.value.trim()) ? t('nameTaken') : ''
})
const nameRow = useTemplateRef<{ $el: HTMLElement }>('nameRow')
useValidity(
  () => nameRow.value?.$el.querySelector('input'),
  () => nameMistake.value,
)

function rename(typed: string) {
  name.value = typed
  given = nameMistake.value ? beforeEdit : typed.trim()
  naming.follow(path.value, false)
  if (given !== props.field.name) change({ name: given })
}

const { confirm } = useFeedback()

async function retype(next: Template) {
  const result = retyped(schema.value, next)
  const names = { title: props.field.title, type: t(`kind.${next}`) }
  const question = { title: t('retypeAsk', names), content: t('retypeHelp'), okText: t('retype'), danger: true }
  if (result.lost && !(await confirm(question))) return
  if (!fieldsOf(innerOf(schema.value)).length) naming.follow([...path.value, FIRST_PART], true)
  change({ schema: result.schema })
}

const limits = computed(() => {
  const isTyped = schema.value.type !== 'string' || ['text', 'multiline'].includes(template.value)
  return (isTyped && LIMITS[schema.value.type as keyof typeof LIMITS]) || []
})
const limit = (keyword: string) => [schema.value[keyword]].find(isExact)

const inner = computed({
  get: () => innerOf(schema.value),
  set: (part) => change({ schema: withInner(schema.value, part) }),
})
const hasPlainOptions = computed(() => inner.value.enum && choicesOf(inner.value).every((c) => c.value === c.label))
const lastOptionKept = ref(false)
const options = computed({
  get: () => choicesOf(inner.value).map((choice) => choice.label),
  set(typed) {
    const texts = [...new Set(typed.map((text) => text.trim()).filter(Boolean))]
    lastOptionKept.value = !texts.length
    if (texts.length) change({ schema: withOptions(schema.value, texts) })
  },
})
const takesDefault = computed(() => !['list', 'attachment', 'attachments'].includes(template.value))
const defaultMistake = computed(() =>
  schema.value.default === undefined
    ? undefined
    : [...mistakesIn({ properties: { value: schema.value } }, { value: schema.value.default }).values()][0],
)
</script>

<template>
  <div class="settings">
    <FieldRow v-slot="{ id }" :label="t('label')">
      <a-input :id="id" :value="textOf(schema.title)" @update:value="relabel" />
    </FieldRow>
    <FieldRow ref="nameRow" v-slot="{ id }" :label="t('fieldName')" :help="t('fieldNameHelp')" :mistake="nameMistake">
      <a-input :id="id" :value="name" class="mono" @focus="beforeEdit = field.name" @update:value="rename" />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('type')">
      <a-select
        :id="id"
        :value="template === 'any' ? t('kind.any') : template"
        :options="Object.keys(TEMPLATES).map((value) => ({ value, label: t(`kind.${value as Template}`) }))"
        @change="retype($event as Template)"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('help')">
      <a-input :id="id" :value="textOf(schema.description)" @update:value="set({ description: $event || undefined })" />
    </FieldRow>
    <FieldRow
      v-if="hasPlainOptions"
      v-slot="{ id }"
      :label="t('options')"
      :help="t('optionsHelp')"
      :mistake="lastOptionKept ? t('lastOption') : undefined"
      class="whole"
    >
      <a-select :id="id" v-model:value="options" mode="tags" :open="false" />
    </FieldRow>
    <FieldRow v-for="keyword in limits" :key="keyword" v-slot="{ id }" :label="t(`limit.${keyword}`)">
      <ExactInput
        :id="id"
        v-bind="schema.type === 'string' || schema.type === 'array' ? { whole: true, min: 0 } : {}"
        :model-value="limit(keyword)"
        @update:model-value="set({ [keyword]: $event })"
      />
    </FieldRow>
    <FieldRow
      v-if="template === 'group' || template === 'table'"
      :label="t('fields')"
      :help="t('partsHelp')"
      group
      class="whole"
    >
      <FieldList v-model="inner" :path="path" />
    </FieldRow>
    <FieldRow
      v-else-if="takesDefault"
      v-slot="{ id }"
      :mistake="defaultMistake"
      :label="t('default')"
      :group="isGrouped(schema)"
    >
      <ValueInput
        :id="id"
        :schema="schema"
        :model-value="schema.default"
        @update:model-value="set({ default: $event })"
      />
    </FieldRow>
    <a-checkbox :checked="field.required" class="whole" @update:checked="change({ required: $event })">
      {{ t('required') }}
    </a-checkbox>
  </div>
</template>

<style scoped>
.settings {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(max(180px, 40%), 1fr));
  gap: 12px;
  padding: 4px 12px 12px;
}
.whole {
  grid-column: 1 / -1;
}
</style>
