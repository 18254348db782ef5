<script setup lang="ts">
import { computed } from 'vue'

import { isObject, stringifyJson } from '@/api/json'

import { t } from './messages'
import { useStudio } from './studio'

const props = defineProps<{ sample: unknown }>()
const { fields } = useStudio()

function rowsOf(value: unknown, path: string[] = []): [string, string][] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, part]) => rowsOf(part, [...path, key]))
  const name = path.join('.')
  const title = fields.value.find((field) => field.path === name)?.title ?? name
  return [[title, value === null ? t('absent') : stringifyJson(value)]]
}
const rows = computed(() => rowsOf(props.sample))
</script>

<template>
  <div class="row wrap" style="gap: 4px">
    <code v-for="[name, value] in rows" :key="name">{{ name ? `${name} = ${value}` : value }}</code>
    <span v-if="!rows.length">{{ t('absent') }}</span>
  </div>
</template>

<style scoped>
code {
  padding: 1px 8px;
  overflow-wrap: anywhere;
  background: #fff;
  border: 1px solid var(--line);
  border-radius: 4px;
}
</style>
