<script setup lang="ts">
/** A request in a list. The whole row is its link. */
import { formatTime } from '@/shared/format'
import InitialBadge from '@/shared/InitialBadge.vue'
import { actorName } from '@/shared/people'
import type { Summarised } from './summary'
import SummaryLine from './SummaryLine.vue'

defineProps<{
  to: string
  of: Summarised & { title: string; number?: string; starter: string | null }
  note?: string
  at: string | null
}>()
</script>

<template>
  <li>
    <span v-if="$slots.lead" class="lead"><slot name="lead" /></span>
    <InitialBadge :name="actorName(of.starter)" :seed="of.starter ?? ''" :size="36" />
    <div class="grow">
      <div class="row wrap" style="row-gap: 0">
        <router-link :to="to" class="title">{{ of.title }}</router-link>
        <slot />
      </div>
      <SummaryLine :of="of" />
      <div class="muted facts">
        <span class="grow">{{ [of.number, actorName(of.starter), note].filter(Boolean).join(' · ') }}</span>
        <time :datetime="at ?? undefined">{{ formatTime(at) }}</time>
      </div>
    </div>
  </li>
</template>

<style scoped>
li {
  position: relative;
  display: flex;
  gap: 12px;
  align-items: center;
  padding: 12px 20px;
  border-top: 1px solid var(--line);
}
li:hover {
  background: #fafbfc;
}
.title {
  font-size: 15px;
  font-weight: 500;
  color: var(--text);
  overflow-wrap: anywhere;
}
.title::after {
  position: absolute;
  inset: 0;
  content: '';
}
.lead {
  z-index: 1;
  min-width: 16px;
}
.lead :deep(label) {
  padding: 12px;
  margin: -12px;
}
.facts {
  display: flex;
  gap: 0 16px;
  font-size: 13px;
  overflow-wrap: anywhere;
}
@media (max-width: 767px) {
  li {
    padding: 12px;
  }
  .row {
    align-items: flex-start;
    justify-content: space-between;
  }
  .facts {
    flex-direction: column;
  }
}
</style>
