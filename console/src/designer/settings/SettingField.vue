<script setup lang="ts">
/** One key of a node's data, in the control that its row of the table names. */
import { computed } from 'vue'
import { isExact, isObject, listOf, textOf, type Json, type JsonObject } from '@/api/json'
import { conditionText } from '@/graph/conditions'
import { assigneeRulesOf, defaultOf, keysOf, possibleActions } from '@/graph/keys'
import type { Shape } from '@/graph/shapes'
import tables from '@/graph/tables.json'
import ExactInput from '@/shared/ExactInput.vue'
import FieldRow from '@/shared/FieldRow.vue'
import ConditionInput from '../controls/ConditionInput.vue'
import DurationInput from '../controls/DurationInput.vue'
import { AUTHORITY_EXAMPLE } from '../controls/examples'
import ExpressionInput from '../controls/ExpressionInput.vue'
import LadderInput from '../controls/LadderInput.vue'
import MappingInput from '../controls/MappingInput.vue'
import MomentInput from '../controls/MomentInput.vue'
import NameSelect from '../controls/NameSelect.vue'
import PermissionGrid from '../controls/PermissionGrid.vue'
import RuleInput from '../controls/RuleInput.vue'
import RulesInput from '../controls/RulesInput.vue'
import SpanInput from '../controls/SpanInput.vue'
import { fieldOptions } from '../fields'
import { useStudio } from '../studio'
import { t } from './messages'
import type { Setting } from './table'
import { returnTargets } from './upstream'

const FALLBACKS = tables.emptyAssigneeWords

const props = defineProps<{ shape: Shape; setting: Setting; data: JsonObject; nodeId: string }>()
const emit = defineEmits<{ set: [value: Json | undefined] }>()
const { catalog, fields, drawing, titleOf } = useStudio()

const key = computed(() => props.setting.key)
const control = computed(() => props.setting.control)
const value = computed(() => props.data[key.value] ?? undefined)
const facts = computed(() => keysOf(props.shape)[key.value] ?? {})
const usual = computed(() => defaultOf(props.shape, props.data, key.value))
const choices = computed(() => facts.value.choices ?? [])
const text = computed(() => textOf(value.value ?? usual.value))
const object = computed(() => (isObject(value.value) ? value.value : undefined))
const set = (next: unknown) => emit('set', next as Json | undefined)
const optionsOf = (choices: string[]) => choices.map((one) => ({ value: one, label: t.or(`${key.value}.${one}`, one) }))

function namesFrom(from: 'forms' | 'queues' | 'callable' | 'versions' | 'fields' | 'calendars') {
  if (from === 'fields') return fieldOptions(fields.value.filter((field) => !field.path.includes('.')))
  return from === 'versions' ? catalog.versions(textOf(props.data.definitionId)) : catalog[from]()
}

const rejections = () => [
  ...optionsOf(['usual', 'end', 'edge', 'forbid']),
  ...returnTargets(drawing.value, props.nodeId).map((id) => ({
    value: `return:${id}`,
    label: t('rejectPolicy.return', { title: titleOf(id) }),
  })),
]

/** With every action allowed, there is nothing to state. */
function setActions(chosen: unknown[]) {
  set(possibleActions({ ...props.data, actions: undefined }).every((one) => chosen.includes(one)) ? undefined : chosen)
}
</script>

<template>
  <a-checkbox v-if="control.kind === 'flag'" :checked="value === true" @update:checked="set">
    {{ t.or(key, key) }}
  </a-checkbox>
  <FieldRow v-else v-slot="{ id }" :label="t.or(key, key)" :help="t.or(`${key}.help`, '')">
    <a-select
      v-if="control.kind === 'choice'"
      :id="id"
      :value="text || 'usual'"
      :options="optionsOf(usual === undefined ? ['usual', ...choices] : choices)"
      @change="set($event === 'usual' ? undefined : $event)"
    />
    <a-input v-else-if="control.kind === 'text'" :id="id" :value="text" :maxlength="128" @update:value="set" />
    <ExactInput
      v-else-if="control.kind === 'count' || control.kind === 'percentage'"
      :id="id"
      :model-value="isExact(value) ? value : undefined"
      :min="facts.min ?? 0"
      :max="facts.max ?? 100"
      :whole="control.kind === 'count'"
      :placeholder="textOf(usual)"
      @update:model-value="set"
    />
    <DurationInput
      v-else-if="control.kind === 'duration'"
      :id="id"
      :model-value="isExact(value) ? Number(String(value)) : undefined"
      :unit="control.unit"
      :usual="Number(usual) || undefined"
      @update:model-value="set"
    />
    <SpanInput
      v-else-if="control.kind === 'span'"
      :id="id"
      :label="t.or(key, key)"
      :model-value="value"
      @update:model-value="set"
    />
    <LadderInput v-else-if="control.kind === 'ladder'" :model-value="value" @update:model-value="set" />
    <MomentInput v-else-if="control.kind === 'moment'" :id="id" :model-value="text" @update:model-value="set" />
    <NameSelect
      v-else-if="control.kind === 'name'"
      :id="id"
      :model-value="text"
      :options="namesFrom(control.from)"
      @update:model-value="set"
    />
    <RulesInput
      v-else-if="control.kind === 'rules'"
      :model-value="key === 'assigneeRules' ? assigneeRulesOf(data) : listOf(value).map(textOf)"
      @update:model-value="set"
    />
    <RuleInput
      v-else-if="control.kind === 'rule'"
      :id="id"
      :model-value="text"
      :fields="fieldOptions(fields)"
      @update:model-value="set"
    />
    <template v-else-if="control.kind === 'fallback'">
      <a-select
        :id="id"
        :value="FALLBACKS.includes(text) ? text : 'rule'"
        :options="optionsOf([...FALLBACKS, 'rule'])"
        @change="set($event === 'rule' ? 'user:' : $event)"
      />
      <RuleInput
        v-if="!FALLBACKS.includes(text)"
        :model-value="text"
        :fields="fieldOptions(fields)"
        @update:model-value="set"
      />
    </template>
    <a-select
      v-else-if="control.kind === 'rejection'"
      :id="id"
      :value="text || 'usual'"
      :options="rejections()"
      @change="set($event === 'usual' ? undefined : $event)"
    />
    <a-checkbox-group
      v-else-if="control.kind === 'actions'"
      class="allowed"
      :value="value ? listOf(value).map(textOf) : possibleActions(data)"
      :options="optionsOf(possibleActions(data))"
      @change="setActions"
    />
    <ConditionInput v-else-if="control.kind === 'condition'" :model-value="value" @update:model-value="set" />
    <ExpressionInput
      v-else-if="control.kind === 'authority'"
      :model-value="conditionText(value ?? '')"
      :label="t.or(key, key)"
      :placeholder="AUTHORITY_EXAMPLE"
      @update:model-value="set"
    />
    <PermissionGrid
      v-else-if="control.kind === 'permissions'"
      :model-value="object"
      :choices="choices"
      @update:model-value="set"
    />
    <template v-else-if="control.kind === 'inputs'">
      <a-checkbox :checked="!object" @update:checked="set($event ? undefined : {})">{{ t('inputs.all') }}</a-checkbox>
      <MappingInput v-if="object" :model-value="object" @update:model-value="set($event ?? {})" />
    </template>
    <MappingInput v-else :model-value="object" @update:model-value="set" />
  </FieldRow>
</template>

<style scoped>
.allowed {
  width: 100%;
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 4px;
}
</style>
