<script setup lang="ts">
/** Picks people, departments, roles, posts or groups. With `open-ended`, an id that is not there yet may be typed. */
import { refDebounced } from '@vueuse/core'
import { computed, ref } from 'vue'

import { nameOf, searchDirectory, type DirectoryKind, type Offering } from './directory'
import { describeError } from './feedback'
import { useLoad } from './loading'
import { common } from './messages'

const props = defineProps<{ kind: DirectoryKind; single?: boolean; openEnded?: boolean } & Offering>()
const ids = defineModel<string[]>({ default: () => [] })

const typed = ref('')
const opened = ref(false)
const query = refDebounced(typed, 200)
const found = useLoad(
  async () => (opened.value ? searchDirectory(props.kind, query.value.trim(), props) : []),
  () => `${opened.value}:${props.kind}:${query.value}:${props.except}`,
)

const settled = computed(() => !found.loading && query.value === typed.value)
const options = computed(() => {
  const listed = settled.value ? (found.data ?? []).map((entry) => entry.id) : []
  const own = props.openEnded && settled.value && typed.value.trim() ? [typed.value.trim()] : []
  return [...new Set([...listed, ...own])].map((id) => ({
    value: id,
    label: listed.includes(id) ? nameOf(props.kind, id) : id,
    note: found.data?.find((entry) => entry.id === id)?.note,
  }))
})
const chosen = computed(() => ids.value.map((id) => ({ value: id, label: nameOf(props.kind, id) })))

function choose(picked: unknown) {
  typed.value = ''
  ids.value = ([picked ?? []].flat() as { value: string }[]).map((option) => option.value)
}

const including = (id: string) => (props.single ? [id] : [...new Set([...ids.value, id])])

/** Takes the typed text without waiting for the list. An open-ended box takes it at once, since Save may be next. */
async function takeTyped() {
  const text = typed.value.trim()
  if (props.openEnded) [ids.value, typed.value] = [including(text), '']
  // The list's own search reports a failure.
  const entries = await searchDirectory(props.kind, text, props).catch(() => [])
  const named = entries.filter(({ id, name }) => [id, name].some((word) => word?.toLowerCase() === text.toLowerCase()))
  const candidates = named.length || props.openEnded ? named : entries
  const meant = entries.find(({ id }) => id === text) ?? (candidates.length === 1 ? candidates[0] : undefined)
  if (!meant) return
  if (props.openEnded) {
    if (ids.value.includes(text)) ids.value = [...new Set(ids.value.map((id) => (id === text ? meant.id : id)))]
  } else if (typed.value.trim() === text) [ids.value, typed.value] = [including(meant.id), '']
}

function enter(event: KeyboardEvent) {
  if (event.key !== 'Enter' || event.isComposing || !typed.value.trim() || settled.value) return
  // The select would also take the first entry of the list, which is not yet the list for this text.
  event.stopPropagation()
  event.preventDefault()
  void takeTyped()
}

/** Text in a box of people or departments is only a search. A role, post or group is its own text. */
function leave() {
  if (props.openEnded && typed.value.trim() && props.kind !== 'user' && props.kind !== 'dept') void takeTyped()
  typed.value = ''
}
</script>

<template>
  <a-select
    show-search
    label-in-value
    :allow-clear="single"
    :mode="single ? undefined : 'multiple'"
    :value="single ? chosen[0] : chosen"
    :search-value="typed"
    :options="options"
    :filter-option="false"
    :placeholder="common('search')"
    :not-found-content="found.error ? describeError(found.error) : common(settled ? 'noMatch' : 'loading')"
    style="width: 100%"
    @dropdown-visible-change="opened ||= $event"
    @search="typed = $event"
    @input-key-down="enter"
    @blur="leave"
    @change="choose"
  >
    <template #option="{ value, label, note }">
      {{ label }} <span v-if="label !== value" class="muted">{{ value }}</span>
      <span v-if="note" class="muted"> · {{ note }}</span>
    </template>
  </a-select>
</template>
