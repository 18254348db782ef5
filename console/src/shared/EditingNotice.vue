<script setup lang="ts">
/** Says what someone else changed meanwhile, or that the boxes hold input from an earlier visit. */
import { computed, useTemplateRef, watch } from 'vue'

import type { JsonObject } from '@/api/json'
import { displayed } from '@/forms/display'

import type { Editing } from './editing'
import { common } from './messages'
import UnsentNotice from './UnsentNotice.vue'

/** Each field has a schema with a title, or only a label if its value is too long to repeat. */
const { of, fields } = defineProps<{ of: Editing; fields: Record<string, JsonObject | string> }>()

const theirChanges = computed(() =>
  Object.entries(of.clash ?? {}).map(([name, value]) => {
    const field = fields[name] ?? {}
    if (typeof field === 'string') return field
    return common('nowIs', { field: field.title ?? name, value: displayed(value, field) })
  }),
)

const notice = useTemplateRef<HTMLElement>('notice')
watch(notice, (element) => element?.scrollIntoView({ block: 'nearest' }))
</script>

<template>
  <div v-if="of.clash" ref="notice">
    <a-alert type="warning" show-icon :message="common('clash')">
      <template #description>
        {{ common('clashHelp') }}
        <ul v-if="theirChanges.length" class="bullets">
          <li v-for="change in theirChanges" :key="change">{{ change }}</li>
        </ul>
      </template>
    </a-alert>
  </div>
  <UnsentNotice v-else :of="of.unsent" />
</template>
