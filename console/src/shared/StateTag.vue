<script setup lang="ts">
/** A state in a word, coloured by what it means. */
const TONES = {
  busy: ['running', 'open', 'pending'],
  good: ['approved', 'done', 'delivered', 'active', 'enabled', 'resubmitted', 'resolved'],
  bad: ['rejected', 'failed'],
  wary: ['returned', 'incident', 'expired'],
}

const props = defineProps<{ state: string }>()
const tone = () => Object.entries(TONES).find(([, states]) => states.includes(props.state))?.[0]
</script>

<template>
  <span class="tag" :class="tone()"><slot /></span>
</template>

<style scoped>
.tag {
  display: inline-block;
  flex: none;
  padding: 0 8px;
  font-size: 12px;
  font-weight: 500;
  line-height: 22px;
  color: #4b515a;
  white-space: nowrap;
  background: #eff0f2;
  border-radius: 4px;
}
.busy {
  color: var(--primary);
  background: var(--primary-soft);
}
.good {
  color: #166e2f;
  background: #e6f6ea;
}
.bad {
  color: #b91c27;
  background: #fdecec;
}
.wary {
  color: var(--warning);
  background: #fff4e2;
}
</style>
