<script setup lang="ts">
/** On a phone, the desk's lists are under the thumb. It gives way to the buttons of any other page. */
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { say } from '@/shared/i18n'
import { t } from './messages'
import { menu } from './router'

const route = useRoute()
const tabs = computed(() => menu.value.filter((entry) => entry.tab))
</script>

<template>
  <nav v-if="tabs.some((entry) => entry.to === route.path)" :aria-label="t('section.desk')">
    <router-link v-for="entry in tabs" :key="entry.to" :to="entry.to" class="grow">
      <component :is="entry.icon" aria-hidden="true" style="font-size: 20px" />{{ say(entry.label) }}
    </router-link>
  </nav>
</template>

<style scoped>
nav {
  position: fixed;
  inset: auto 0 0;
  z-index: 20;
  display: flex;
  background: #fff;
  border-top: 1px solid var(--line);
}
a {
  display: grid;
  gap: 2px;
  place-items: center;
  padding: 8px 0 6px;
  font-size: 11px;
  color: var(--muted);
  white-space: nowrap;
}
a[aria-current] {
  color: var(--primary);
}
</style>
