<script setup lang="ts">
import { computed, ref } from 'vue'

import { t } from './messages'

const MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 }
type Unit = keyof typeof MS

/** `unit` is that of the stored number. */
const props = defineProps<{ unit: Unit | 'ms'; id?: string; usual?: number }>()
const stored = defineModel<number>()

const storedMs = props.unit === 'ms' ? 1 : MS[props.unit]
const units = (Object.keys(MS) as Unit[]).filter((unit) => MS[unit] >= storedMs)
const first = (stored.value ?? props.usual ?? MS.hour / storedMs) * storedMs
const shownIn = ref<Unit>(units.find((unit) => first && first % MS[unit] === 0) ?? units.at(-1) ?? 'second')

const shown = (value: number | undefined) =>
  value === undefined ? undefined : Number(((value * storedMs) / MS[shownIn.value]).toPrecision(10))
const amount = computed(() => shown(stored.value))

function store(value: unknown) {
  const ms = Math.round(Number(value) * MS[shownIn.value])
  if (typeof value !== 'number') stored.value = undefined
  else stored.value = props.unit === 'minute' ? ms / storedMs : Math.round(ms / storedMs)
}

function changeUnit(unit: unknown) {
  const kept = amount.value
  shownIn.value = unit as Unit
  if (kept !== undefined) store(kept)
}
</script>

<template>
  <div class="row">
    <a-input-number
      :id="id"
      class="grow"
      :min="0"
      :value="amount"
      :placeholder="shown(usual)?.toString()"
      @change="store"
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
