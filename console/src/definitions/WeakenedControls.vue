<script setup lang="ts">
/** The controls that a change weakens. With a model, each has a box by which it is confirmed. */
import type { Schemas } from '@/api/client'
import { describe } from '@/wording/describe'
import { t } from './messages'

defineProps<{ weakens: Schemas['Weakening'][] }>()
const confirmed = defineModel<string[]>()
</script>

<template>
  <a-alert v-if="weakens.length" type="warning" show-icon :message="t(confirmed ? 'confirmWeakens' : 'weakens')">
    <template #description>
      <a-checkbox-group
        v-if="confirmed"
        v-model:value="confirmed"
        class="stack"
        style="gap: 4px"
        :options="weakens.map((each) => ({ value: each.name, label: describe(each) }))"
      />
      <div v-for="each in weakens" v-else :key="each.name">{{ describe(each) }}</div>
    </template>
  </a-alert>
</template>
