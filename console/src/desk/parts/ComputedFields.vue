<script setup lang="ts">
/** The computed fields for what has been typed. The server works them out, so they are what it will store. */
import { refDebounced } from '@vueuse/core'
import { computed, watch } from 'vue'
import type { Schemas } from '@/api/client'
import { objectOf, stringifyJson, type JsonObject } from '@/api/json'
import DataView from '@/forms/DataView.vue'
import { describeError } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'

const TYPING_PAUSE_MS = 250

const props = defineProps<{
  schema: JsonObject
  data: JsonObject
  compute: (data: JsonObject) => Promise<Schemas['ComputedFields']>
}>()

const typed = computed(() => stringifyJson(props.data))
const asked = refDebounced(typed, TYPING_PAUSE_MS)
const answer = useLoad(() => props.compute(props.data))
watch(asked, answer.reload)
const stale = computed(() => answer.loading || asked.value !== typed.value)
</script>

<template>
  <div role="status" :aria-busy="stale" :class="{ muted: stale }">
    <span v-if="answer.error" class="muted">{{ describeError(answer.error) }}</span>
    <DataView v-else-if="answer.data" :data="objectOf(answer.data.values)" :schema="schema" />
  </div>
</template>

<style scoped>
div {
  padding: 10px 12px;
  font-weight: 600;
  background: var(--ground);
  border-radius: 8px;
}
</style>
