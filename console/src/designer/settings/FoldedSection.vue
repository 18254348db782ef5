<script setup lang="ts">
/** Settings that most people leave alone. It starts open where one of them is set. */
import { RightOutlined } from '@ant-design/icons-vue'
import { ref } from 'vue'

const props = defineProps<{ title: string; inUse?: boolean }>()
const open = ref(props.inUse)
</script>

<template>
  <section class="stack">
    <button type="button" class="row" :aria-expanded="open" @click="open = !open">
      <span class="grow">{{ title }}</span>
      <RightOutlined aria-hidden="true" :rotate="open ? 90 : 0" class="muted" style="font-size: 11px" />
    </button>
    <slot v-if="open" />
  </section>
</template>

<style scoped>
button {
  padding: 12px 0 0;
  font-weight: 600;
  text-align: left;
  cursor: pointer;
  background: none;
  border: 0;
  border-top: 1px solid var(--line);
}
</style>
