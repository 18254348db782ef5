<script setup lang="ts">
/** A value that no schema describes. Its type is chosen, never guessed, so "007" stays text. */
import { ref } from 'vue'
import { isExact, textOf, type Json } from '@/api/json'
import ExactInput from '@/shared/ExactInput.vue'
import { common } from '@/shared/messages'
import { readNumber, writeNumber } from '@/shared/numbers'
import { t } from '../messages'
import JsonInput from './JsonInput.vue'

const TYPES = ['text', 'number', 'boolean', 'any'] as const
type Type = (typeof TYPES)[number]

defineProps<{ id: string; disabled?: boolean }>()
const value = defineModel<Json>()

function typeOf(given: Json | undefined): Type {
  if (isExact(given)) return 'number'
  if (typeof given === 'boolean') return 'boolean'
  return given && typeof given === 'object' ? 'any' : 'text'
}

const type = ref(typeOf(value.value))

/** What the box held under each type, so that choosing a type by mistake loses nothing. */
const earlier: Partial<Record<Type, Json>> = {}

function convert(next: Type) {
  const now = (earlier[type.value] = value.value)
  const text = isExact(now) ? writeNumber(now) : textOf(now)
  const reading = readNumber(text)
  const converted = { text: text || undefined, number: 'value' in reading ? reading.value : undefined, any: now }
  value.value = next === 'boolean' ? (earlier.boolean ?? false) : (converted[next] ?? earlier[next])
  type.value = next
}
</script>

<template>
  <div class="any">
    <a-switch
      v-if="type === 'boolean'"
      :id="id"
      :checked="value === true"
      :disabled="disabled"
      :checked-children="common('yes')"
      :un-checked-children="common('no')"
      class="switch"
      @change="value = Boolean($event)"
    />
    <ExactInput
      v-else-if="type === 'number'"
      :id="id"
      :disabled="disabled"
      :model-value="isExact(value) ? value : undefined"
      @update:model-value="value = $event"
    />
    <JsonInput v-else-if="type === 'any'" :id="id" v-model="value" :disabled="disabled" />
    <a-input v-else :id="id" :disabled="disabled" :value="textOf(value)" @update:value="value = $event || undefined" />
    <a-select
      :value="type"
      :aria-label="t('type')"
      :disabled="disabled"
      :options="TYPES.map((each) => ({ value: each, label: t(`kind.${each}`) }))"
      @change="convert($event as Type)"
    />
  </div>
</template>

<style scoped>
.any {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 112px;
  gap: 8px;
  align-items: start;
}
.switch {
  place-self: center start;
}
</style>
