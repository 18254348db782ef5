<script setup lang="ts">
/** What a field is compared with, in the control that suits the field's type. */
import { computed, ref, watch } from 'vue'
import { exact, isExact, listOf, stringifyJson, textOf, type Json } from '@/api/json'
import DirectorySelect from '@/shared/DirectorySelect.vue'
import ExactInput from '@/shared/ExactInput.vue'
import { common } from '@/shared/messages'
import type { Field } from '../fields'

const props = defineProps<{ field?: Field; many: boolean }>()
// A prop that may be a boolean would otherwise default to false.
const value = defineModel<Json | undefined>({ type: null, default: undefined })

const type = computed(() => props.field?.type ?? '')
const isText = computed(() => type.value === 'string' || type.value.startsWith('date'))
const kind = computed(() => props.field?.directory)
const choices = computed(() =>
  type.value === 'boolean'
    ? [true, false].map((one) => ({ value: one, label: common(one ? 'yes' : 'no') }))
    : (props.field?.choices ?? []),
)

/** Where the type is not known, 5 is a number and "5" is text. */
function read(text: string): Json {
  const choice = choices.value.find((one) => write(one.value) === text)
  if (choice) return choice.value
  if (isText.value) return text
  if (text === 'true' || text === 'false') return text === 'true'
  return exact(text) ?? /^"(.*)"$/.exec(text)?.[1] ?? text
}

function write(one: Json | undefined): string {
  if (typeof one !== 'string') return stringifyJson(one)
  return !isText.value && (exact(one) !== undefined || one === 'true' || one === 'false') ? `"${one}"` : one
}

const options = computed(() => choices.value.map((one) => ({ value: write(one.value), label: one.label })))

// The text stays as typed: "5.0" is on its way to "5.05".
const typed = ref('')
watch(
  value,
  (now) => {
    if (write(read(typed.value)) !== write(now)) typed.value = write(now)
  },
  { immediate: true },
)
function enter(text: string) {
  typed.value = text
  value.value = text === '' ? undefined : read(text)
}
</script>

<template>
  <DirectorySelect
    v-if="kind"
    :kind="kind"
    :single="!many"
    :model-value="[value ?? []].flat().map(textOf)"
    @update:model-value="value = many ? $event : $event[0]"
  />
  <a-select
    v-else-if="many"
    :mode="options.length ? 'multiple' : 'tags'"
    option-filter-prop="label"
    :value="listOf(value).map(write)"
    :options="options"
    @change="value = ($event as string[]).map(read)"
  />
  <a-select
    v-else-if="options.length"
    :value="write(value) || undefined"
    :options="options"
    @change="value = read(String($event))"
  />
  <ExactInput
    v-else-if="type === 'number' || type === 'integer'"
    :model-value="isExact(value) ? value : undefined"
    @update:model-value="value = $event"
  />
  <a-input v-else :type="type === 'date' ? 'date' : 'text'" :value="typed" @update:value="enter" />
</template>
