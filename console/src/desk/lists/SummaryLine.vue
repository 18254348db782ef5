<script setup lang="ts">
import { summaryOf, type Summarised } from './summary'

defineProps<{ of: Summarised }>()
</script>

<template>
  <div v-if="summaryOf(of).length" class="row wrap" style="gap: 0 16px; overflow-wrap: anywhere">
    <span v-for="{ field, label, text } in summaryOf(of)" :key="field">
      <span class="muted">{{ label }}</span> {{ text }}
    </span>
  </div>
</template>
