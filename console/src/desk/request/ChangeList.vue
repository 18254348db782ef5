<script setup lang="ts">
import { t } from './messages'
import type { Change } from './timeline'

defineProps<{ changes: Change[] }>()
</script>

<template>
  <div v-for="{ title, before, after } in changes" :key="title" class="change">
    <span class="muted">{{ title }}</span>
    <template v-if="before !== undefined">
      <del :title="t('was')">{{ before }}</del>
      <span role="img" :aria-label="t('becomes')">→</span>
    </template>
    <strong>{{ after }}</strong>
  </div>
</template>

<style scoped>
.change {
  display: flex;
  flex-wrap: wrap;
  gap: 0 8px;
  overflow-wrap: anywhere;
}
strong {
  font-weight: 500;
}
</style>
