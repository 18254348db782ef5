<script setup lang="ts">
/** The card around a list of `EntryRow`s, with its states. */
import type { Loading } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

defineProps<{ of: Loading; empty: string }>()
</script>

<template>
  <div class="card list">
    <div v-if="$slots.tools" class="tools row wrap"><slot name="tools" /></div>
    <LoadState :of="of" :empty="empty">
      <ul :class="{ first: !$slots.tools }">
        <slot />
      </ul>
      <template #empty><slot name="empty" /></template>
    </LoadState>
  </div>
</template>

<style scoped>
.card.list {
  padding: 0;
  overflow: hidden;
}
.list > :deep(.ant-alert),
.list > :deep(.more) {
  margin: 12px;
}
.tools {
  min-height: 52px;
  padding: 10px 20px;
}
ul {
  padding: 0;
  margin: 0;
  list-style: none;
}
.first {
  margin-top: -1px;
}
@media (max-width: 767px) {
  .tools {
    padding: 10px 12px;
  }
}
</style>
