<script setup lang="ts">
defineProps<{ title: string }>()
</script>

<template>
  <section class="card stack" :aria-label="title">
    <div class="row wrap">
      <h2 class="grow">{{ title }}</h2>
      <slot name="actions" />
    </div>
    <slot />
  </section>
</template>

<style scoped>
section {
  min-width: 0;
}
h2 {
  margin: 0;
  font-size: 15px;
  font-weight: 600;
  white-space: nowrap;
}
</style>
