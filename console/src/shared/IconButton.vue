<script setup lang="ts">
import type { Component } from 'vue'

defineProps<{ icon: Component; label: string }>()
</script>

<template>
  <a-button type="text" :aria-label="label" :title="label" style="flex: none">
    <template #icon><component :is="icon" aria-hidden="true" /></template>
  </a-button>
</template>
