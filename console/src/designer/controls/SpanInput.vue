<script setup lang="ts">
/** A length of time: by the clock, in workdays, or from an expression. */
import { computed, ref } from 'vue'
import { textOf, type Json } from '@/api/json'
import { MINUTES_IN, readSpan } from '@/graph/spans'
import ExactInput from '@/shared/ExactInput.vue'
import DurationInput from './DurationInput.vue'
import ExpressionInput from './ExpressionInput.vue'
import { t } from './messages'

const KINDS = ['length', 'workdays', 'expression'] as const

defineProps<{ id?: string; label: string }>()
const stored = defineModel<Json>()

const span = computed(() => readSpan(stored.value))
const chosen = ref<(typeof KINDS)[number]>()
const kind = computed(() => {
  if (chosen.value === 'expression' || (textOf(stored.value) && !span.value)) return 'expression'
  return span.value ? (span.value.unit === 'workday' ? 'workdays' : 'length') : (chosen.value ?? 'length')
})

function choose(next: unknown) {
  chosen.value = next as (typeof KINDS)[number]
  stored.value = undefined
}

/** With a calendar, a number of minutes is working time, so that 1,440 of them would be no day. */
function setLength(minutes: number | undefined, unit?: string) {
  stored.value = minutes && unit === 'day' ? `${minutes / MINUTES_IN.day} days` : minutes
}
</script>

<template>
  <div class="stack" style="gap: 8px">
    <DurationInput
      v-if="kind === 'length'"
      :id="id"
      unit="minute"
      :in-days="span?.unit === 'day'"
      :model-value="span && span.amount * MINUTES_IN[span.unit]"
      @stored="setLength"
    />
    <ExactInput
      v-else-if="kind === 'workdays'"
      :id="id"
      whole
      :min="0"
      :model-value="span?.amount"
      @update:model-value="stored = $event === undefined ? undefined : `${$event} workdays`"
    />
    <ExpressionInput
      v-else
      :model-value="textOf(stored)"
      :label="label"
      placeholder="hours * 60"
      @update:model-value="stored = $event"
    />
    <a-radio-group
      :value="kind"
      size="small"
      :options="KINDS.map((value) => ({ value, label: t(`span.${value}`) }))"
      @update:value="choose"
    />
  </div>
</template>
