<script setup lang="ts" generic="Value extends string">
/** One of a few values, all in view. */
defineProps<{ label: string; options: { value: Value; label: string }[] }>()
const chosen = defineModel<Value>({ required: true })
</script>

<template>
  <div class="row wrap" role="group" :aria-label="label" style="gap: 4px 2px">
    <button
      v-for="option in options"
      :key="option.value"
      type="button"
      :aria-pressed="option.value === chosen"
      @click="chosen = option.value"
    >
      {{ option.label }}
    </button>
  </div>
</template>

<style scoped>
button {
  padding: 4px 12px;
  color: var(--muted);
  cursor: pointer;
  background: none;
  border: 0;
  border-radius: 16px;
}
button:hover {
  background: var(--ground);
}
button[aria-pressed='true'] {
  font-weight: 500;
  color: var(--primary);
  background: var(--primary-soft);
}
@media (max-width: 767px) {
  button {
    padding-inline: 8px;
    font-size: 13px;
  }
}
</style>
