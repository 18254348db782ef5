<script setup lang="ts">
/** A labelled control. The slot's `id` goes on the control that the label names. */
import { useId } from 'vue'

defineProps<{ label: string; help?: string }>()
const id = useId()
</script>

<template>
  <div class="field-row">
    <label :for="id">{{ label }}</label>
    <slot :id="id" />
    <div v-if="help" class="help muted">{{ help }}</div>
  </div>
</template>

<style scoped>
.field-row {
  display: flex;
  flex-direction: column;
  gap: 4px;
  min-width: 0;
}
label {
  font-weight: 500;
}
.help {
  font-size: 12px;
}
</style>
