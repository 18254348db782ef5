<script setup lang="ts">
/** A value that no schema describes. Its type is chosen, never guessed, so "007" stays text. */
import { ref } from 'vue'
import { exact, isExact, textOf, type Json } from '@/api/json'
import ExactInput from '@/shared/ExactInput.vue'
import { common } from '@/shared/messages'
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

function convert() {
  const text = textOf(value.value)
  value.value = { text: text || undefined, number: exact(text), boolean: false, any: value.value }[type.value]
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
      v-model:value="type"
      :aria-label="t('type')"
      :disabled="disabled"
      :options="TYPES.map((each) => ({ value: each, label: t(`kind.${each}`) }))"
      @change="convert"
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
