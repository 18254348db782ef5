<script setup lang="ts">
/** Picks from a list, or takes a name that is typed: the list may be hidden from the caller, or the name be new. */
import { computed, ref } from 'vue'

import type { Option } from '../catalog'

const props = defineProps<{ options: Option[] }>()
const name = defineModel<string>()
const typed = ref('')

const shown = computed(() => {
  const text = typed.value.trim()
  const matching = props.options.filter(({ value, label }) =>
    `${value} ${label}`.toLowerCase().includes(text.toLowerCase()),
  )
  return !text || matching.some(({ value }) => value === text) ? matching : [...matching, { value: text, label: text }]
})

function choose(value: unknown) {
  typed.value = ''
  name.value = value as string | undefined
}

/** Text that can mean only one thing is kept when the focus moves on. A click elsewhere closes the list first. */
function leave() {
  if (typed.value.trim() && shown.value.length === 1) choose(shown.value[0]?.value)
  typed.value = ''
}
</script>

<template>
  <a-select
    show-search
    allow-clear
    :value="name || undefined"
    :options="shown"
    :filter-option="false"
    style="width: 100%"
    @search="typed = $event"
    @dropdown-visible-change="$event || leave()"
    @blur="leave"
    @change="choose"
  />
</template>
