<script setup lang="ts">
/** What did not carry over, the gravest first. A modeller repeats itself, so elements with the same note share a row. */
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import { describe } from '@/wording/describe'
import { t } from './messages'

type Note = Schemas['ConversionNote']
const COLOURS = { blocked: 'error', changed: 'processing', dropped: 'warning' }

const props = defineProps<{ notes: Note[] }>()
const rows = computed(() =>
  Object.keys(COLOURS).flatMap((kind) => {
    const notes = props.notes.filter((note) => note.kind === kind)
    return [...new Set(notes.map((note) => describe(note)))].map((message) => ({
      kind: kind as Note['kind'],
      message,
      elements: notes.filter((note) => describe(note) === message).map((note) => note.title),
    }))
  }),
)
</script>

<template>
  <h2 class="subheading">{{ t('report') }}</h2>
  <ul class="rows">
    <li v-for="{ kind, message, elements } in rows" :key="kind + message">
      <a-tag :color="COLOURS[kind]">{{ t(`note.${kind}`) }}</a-tag>
      <span>{{ message }}</span>
      <div class="muted">{{ elements.join(', ') }}</div>
    </li>
  </ul>
</template>

<style scoped>
ul {
  overflow-wrap: anywhere;
}
</style>
