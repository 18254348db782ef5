<script setup lang="ts">
/** One stop on a vertical line, inside an `<ol>`. */
defineProps<{ tone?: 'good' | 'bad' | 'wary' | 'busy' }>()
</script>

<template>
  <li :class="tone"><slot /></li>
</template>

<style scoped>
li {
  --tone: #a5abb3;
  position: relative;
  padding: 0 0 16px 24px;
  overflow-wrap: anywhere;
  list-style: none;
}
li::before {
  position: absolute;
  top: 6px;
  left: 1px;
  width: 10px;
  height: 10px;
  content: '';
  background: var(--tone);
  border-radius: 50%;
}
li:not(:last-child)::after {
  position: absolute;
  inset: 20px auto -2px 5px;
  width: 2px;
  content: '';
  background: var(--line);
}
li:last-child {
  padding-bottom: 0;
}
.good {
  --tone: var(--success);
}
.bad {
  --tone: var(--danger);
}
.wary {
  --tone: #d97706;
}
.busy::before {
  background: #fff;
  border: 3px solid var(--primary);
  box-shadow: 0 0 0 3px var(--primary-soft);
}
</style>
