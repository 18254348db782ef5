<script setup lang="ts">
/** A page that is one list in a card, with its states. */
import type { Loading } from './loading'
import LoadState from './LoadState.vue'
import PageFrame from './PageFrame.vue'
import RefreshButton from './RefreshButton.vue'

defineProps<{ title: string; subtitle?: string; back?: string; of: Loading; empty?: string; filtered?: boolean }>()
</script>

<template>
  <PageFrame :title="title" :subtitle="subtitle" :back="back">
    <template #actions><slot name="actions" /><RefreshButton :of="of" /></template>
    <div class="card">
      <div v-if="$slots.tools" style="margin-bottom: 16px"><slot name="tools" /></div>
      <LoadState :of="of" :empty="empty" :filtered="filtered"><slot /></LoadState>
    </div>
    <slot name="dialogs" />
  </PageFrame>
</template>
