<script setup lang="ts">
import { computed } from 'vue'
import { useRoute } from 'vue-router'

import { say } from '@/shared/i18n'

import { t } from './messages'
import { menu } from './router'

const route = useRoute()
const sections = computed(() =>
  [...new Set(menu.value.map((entry) => entry.section))].map((name) => ({
    name,
    entries: menu.value.filter((entry) => entry.section === name),
  })),
)
const current = computed(() => {
  const above = menu.value.map((entry) => entry.to).filter((to) => `${route.path}/`.startsWith(`${to}/`))
  return route.meta.menu ?? above.sort().at(-1)
})
</script>

<template>
  <nav :aria-label="t('menu')">
    <template v-for="section in sections" :key="section.name">
      <div class="section muted">{{ t(`section.${section.name}`) }}</div>
      <router-link
        v-for="entry in section.entries"
        :key="entry.to"
        :to="entry.to"
        class="entry row"
        :class="{ current: entry.to === current }"
      >
        <component :is="entry.icon" aria-hidden="true" />{{ say(entry.label) }}
      </router-link>
    </template>
  </nav>
</template>

<style scoped>
.section {
  padding: 14px 12px 4px;
  font-size: 12px;
}
.section:first-child {
  padding-top: 4px;
}
.entry {
  gap: 10px;
  padding: 7px 12px;
  margin-bottom: 2px;
  color: var(--text);
  border-radius: 6px;
}
.entry:hover {
  color: var(--text);
  background: var(--ground);
}
.entry.current {
  font-weight: 600;
  color: var(--primary);
  background: var(--primary-soft);
}
</style>
