<script setup lang="ts">
/** Picks people, departments, roles, posts or groups. With `open-ended`, an id that is not there yet may be typed. */
import { refDebounced } from '@vueuse/core'
import { computed, ref } from 'vue'

import { nameOf, searchDirectory, type DirectoryKind } from './directory'
import { describeError } from './feedback'
import { useLoad } from './loading'
import { common } from './messages'

const props = defineProps<{ kind: DirectoryKind; single?: boolean; openEnded?: boolean }>()
const ids = defineModel<string[]>({ default: () => [] })

const typed = ref('')
const opened = ref(false)
const query = refDebounced(typed, 200)
const found = useLoad(
  async () => (opened.value ? searchDirectory(props.kind, query.value.trim()) : []),
  () => `${opened.value}:${props.kind}:${query.value}`,
)

const settled = computed(() => !found.loading && query.value === typed.value)
const options = computed(() => {
  const listed = settled.value ? (found.data ?? []).map((entry) => entry.id) : []
  const own = props.openEnded && settled.value && typed.value.trim() ? [typed.value.trim()] : []
  return [...new Set([...listed, ...own])].map((id) => ({
    value: id,
    label: listed.includes(id) ? nameOf(props.kind, id) : id,
  }))
})
const chosen = computed(() => ids.value.map((id) => ({ value: id, label: nameOf(props.kind, id) })))

function choose(picked: unknown) {
  typed.value = ''
  ids.value = ([picked ?? []].flat() as { value: string }[]).map((option) => option.value)
}
</script>

<template>
  <a-select
    show-search
    label-in-value
    :allow-clear="single"
    :mode="single ? undefined : 'multiple'"
    :value="single ? chosen[0] : chosen"
    :options="options"
    :filter-option="false"
    :placeholder="common('search')"
    :not-found-content="found.error ? describeError(found.error) : common(settled ? 'noMatch' : 'loading')"
    style="width: 100%"
    @dropdown-visible-change="opened ||= $event"
    @search="typed = $event"
    @blur="typed = ''"
    @change="choose"
  >
    <template #option="{ value, label }">
      {{ label }} <span v-if="label !== value" class="muted">{{ value }}</span>
    </template>
  </a-select>
</template>
