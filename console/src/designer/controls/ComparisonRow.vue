<script setup lang="ts">
import { computed } from 'vue'

import { OPERATORS, type Comparison } from '@/graph/conditions'
import tables from '@/graph/tables.json'

import { fieldOptions, type Field } from '../fields'
import { useStudio } from '../studio'
import { t } from './messages'
import NameSelect from './NameSelect.vue'
import ValueInput from './ValueInput.vue'

/** An operator, `empty` or `filled`. */
type Test = string

const STARTER: Record<string, Pick<Field, 'type' | 'directory'>> = {
  id: { type: 'string', directory: 'user' },
  department: { type: 'string', directory: 'dept' },
  roles: { type: 'array', directory: 'role' },
}
const ORDERED: Test[] = ['>', '>=', '<', '<=', '==', '!=', 'in', 'not in']
const TESTS: Record<string, Test[]> = {
  number: ORDERED,
  integer: ORDERED,
  date: ORDERED,
  'date-time': ORDERED,
  string: ['==', '!=', 'in', 'not in', 'contains'],
  boolean: ['=='],
  array: ['contains'],
  object: [],
}

const row = defineModel<Comparison>({ required: true })
const studio = useStudio()

const fields = computed<Field[]>(() => [
  ...studio.fields.value,
  ...tables.starterFacts.map((fact) => ({
    path: `$starter.${fact}`,
    steps: ['$starter', fact],
    title: t.or(`starter.${fact}`, fact),
    type: '',
    choices: [],
    ...STARTER[fact],
  })),
])
const fieldAt = (path: string) => fields.value.find((one) => one.path === path)
const isPicked = (field?: Field) => Boolean(field?.directory ?? field?.choices.length)

function testsFor(path: string): Test[] {
  const field = fieldAt(path)
  const tests = TESTS[field?.type ?? ''] ?? OPERATORS
  // Part of an id or of a choice cannot be picked.
  return [
    ...(isPicked(field) && field?.type === 'string' ? tests.filter((one) => one !== 'contains') : tests),
    'empty',
    'filled',
  ]
}

const test = computed<Test>(() =>
  row.value.value !== null ? row.value.op : row.value.op === '==' ? 'empty' : 'filled',
)
const isList = (one: Test) => one === 'in' || one === 'not in'

function withTest(field: string, next: Test, keepValue: boolean): Comparison {
  if (next === 'empty' || next === 'filled') return { field, op: next === 'empty' ? '==' : '!=', value: null }
  const fits = keepValue && isList(next) === isList(test.value)
  return { field, op: next, value: fits ? (row.value.value ?? undefined) : undefined }
}

function setField(path = '') {
  const [before, after] = [fieldAt(row.value.field), fieldAt(path)]
  const sameType = before?.type === after?.type && testsFor(path).includes(test.value)
  const sameValues = before === after || (before?.directory === after?.directory && !after?.choices.length)
  row.value = withTest(path, sameType ? test.value : (testsFor(path)[0] ?? '=='), sameType && sameValues)
}
</script>

<template>
  <div class="comparison">
    <NameSelect
      :model-value="row.field"
      :options="fieldOptions(fields)"
      :aria-label="t('field')"
      :placeholder="t('field')"
      :dropdown-match-select-width="240"
      @update:model-value="setField"
    />
    <a-select
      :value="test"
      :options="
        [...new Set([...testsFor(row.field), test])].map((value) => ({ value, label: t.or(`op.${value}`, value) }))
      "
      :aria-label="t('operator')"
      :virtual="false"
      @change="row = withTest(row.field, $event as Test, true)"
    />
    <ValueInput
      v-if="row.value !== null"
      class="value"
      :model-value="row.value"
      :field="fieldAt(row.field)"
      :many="isList(test)"
      :aria-label="t('value')"
      :placeholder="t('value')"
      @update:model-value="row = { ...row, value: $event }"
    />
  </div>
</template>

<style scoped>
.comparison {
  display: grid;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  gap: 6px;
}
.comparison > :deep(.value) {
  grid-column: span 2;
}
</style>
