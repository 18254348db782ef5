<script setup lang="ts">
import { computed, ref } from 'vue'
import { isExact, objectOf, patched, textOf, type JsonObject } from '@/api/json'
import ExactInput from '@/shared/ExactInput.vue'
import FieldRow from '@/shared/FieldRow.vue'
import ValueInput from '../inputs/ValueInput.vue'
import { t } from '../messages'
import { choicesOf, type Field } from '../schema'
import FieldList from './FieldList.vue'
import { retyped, templateOf, TEMPLATES, type Template } from './fields'

const LIMITS = {
  number: ['minimum', 'maximum'],
  integer: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
} as const

const props = defineProps<{ field: Field; taken: string[] }>()
const emit = defineEmits<{ change: [field: Field] }>()

const schema = computed(() => props.field.schema)
const template = computed(() => templateOf(schema.value))
const change = (changes: Partial<Field>) => emit('change', { ...props.field, ...changes })
const set = (changes: JsonObject) => change({ schema: patched(schema.value, changes) })

const name = ref(props.field.name)
const nameMistake = computed(() => {
  if (!name.value.trim()) return t('rule.required')
  return props.taken.includes(name.value.trim()) ? t('nameTaken') : undefined
})
const rename = () => nameMistake.value || change({ name: name.value.trim() })

const limits = computed(() => {
  const isTyped = schema.value.type !== 'string' || ['text', 'multiline'].includes(template.value)
  return (isTyped && LIMITS[schema.value.type as keyof typeof LIMITS]) || []
})
const limit = (keyword: string) => [schema.value[keyword]].find(isExact)

/** The part that holds a list's options or a table's columns. */
const inner = computed({
  get: () => (schema.value.type === 'array' ? objectOf(schema.value.items) : schema.value),
  set: (part) => (schema.value.type === 'array' ? set({ items: part }) : change({ schema: part })),
})
const hasPlainOptions = computed(() => inner.value.enum && choicesOf(inner.value).every((c) => c.value === c.label))
const options = computed({
  get: () => choicesOf(inner.value).map((choice) => choice.label),
  set: (texts) => texts.length && (inner.value = { ...inner.value, enum: texts }),
})
</script>

<template>
  <div class="settings">
    <FieldRow v-slot="{ id }" :label="t('label')">
      <a-input :id="id" :value="textOf(schema.title)" @update:value="set({ title: $event || undefined })" />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('fieldName')" :help="t('fieldNameHelp')" :mistake="nameMistake">
      <a-input :id="id" v-model:value="name" class="mono" @change="rename" @blur="name = field.name" />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('type')">
      <a-select
        :id="id"
        :value="template === 'any' ? t('kind.any') : template"
        :options="Object.keys(TEMPLATES).map((value) => ({ value, label: t(`kind.${value as Template}`) }))"
        @change="change({ schema: retyped(schema, $event as Template) })"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('help')">
      <a-input :id="id" :value="textOf(schema.description)" @update:value="set({ description: $event || undefined })" />
    </FieldRow>
    <FieldRow v-if="hasPlainOptions" v-slot="{ id }" :label="t('options')" :help="t('optionsHelp')" class="whole">
      <a-select :id="id" v-model:value="options" mode="tags" :open="false" />
    </FieldRow>
    <FieldRow v-for="keyword in limits" :key="keyword" v-slot="{ id }" :label="t(`limit.${keyword}`)">
      <ExactInput :id="id" :model-value="limit(keyword)" @update:model-value="set({ [keyword]: $event })" />
    </FieldRow>
    <FieldRow v-if="template === 'group' || template === 'table'" :label="t('fields')" group class="whole">
      <FieldList v-model="inner" />
    </FieldRow>
    <FieldRow v-else-if="template !== 'list'" v-slot="{ id }" :label="t('default')" :group="template === 'boolean'">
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
