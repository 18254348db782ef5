<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'

import type { Exact } from '@/api/json'
import ExactInput from '@/shared/ExactInput.vue'
import { writeNumber } from '@/shared/numbers'

import { t } from './messages'

const MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 }
type Unit = keyof typeof MS

/** `unit` is that of the stored number. */
const props = defineProps<{ unit: Unit | 'ms'; id?: string; usual?: number; inDays?: boolean }>()
const emit = defineEmits<{ stored: [value: number | undefined, shownIn: Unit] }>()
const stored = defineModel<number>()

const storedMs = props.unit === 'ms' ? 1 : MS[props.unit]
const units = (Object.keys(MS) as Unit[]).filter((unit) => MS[unit] >= storedMs)
const first = (stored.value ?? props.usual ?? MS.hour / storedMs) * storedMs
// A step's minutes may be working time, so they are shown as days only if they were stated so.
const fits = (unit: Unit) =>
  unit === 'day' && props.unit === 'minute' ? props.inDays : first && first % MS[unit] === 0
const shownIn = ref<Unit>(units.find(fits) ?? units.at(-1) ?? 'second')

const shown = (value: number | undefined) =>
  value === undefined ? undefined : Number(((value * storedMs) / MS[shownIn.value]).toPrecision(10))
// The box keeps the number as typed, even where storing it rounds to a whole second.
const typed = shallowRef<{ amount: Exact | undefined; stored: number | undefined }>()
const amount = computed(() =>
  typed.value && typed.value.stored === stored.value ? typed.value.amount : shown(stored.value),
)

function store(value: Exact | undefined) {
  const ms = Math.round(Number(String(value)) * MS[shownIn.value])
  const next = value === undefined ? undefined : props.unit === 'minute' ? ms / storedMs : Math.round(ms / storedMs)
  typed.value = { amount: value, stored: next }
  stored.value = next
  emit('stored', next, shownIn.value)
}

function changeUnit(unit: unknown) {
  const kept = amount.value
  shownIn.value = unit as Unit
  if (kept !== undefined) store(kept)
}
</script>

<template>
  <div class="row" style="align-items: flex-start">
    <ExactInput
      :id="id"
      class="grow"
      :min="0"
      :model-value="amount"
      :placeholder="usual === undefined ? undefined : writeNumber(shown(usual))"
      @update:model-value="store"
    />
    <a-select
      :value="shownIn"
      :aria-label="t('unit')"
      :options="units.map((value) => ({ value, label: t(`unit.${value}`) }))"
      style="width: 110px"
      @change="changeUnit"
    />
  </div>
</template>
