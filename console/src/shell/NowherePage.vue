<script setup lang="ts">
/** The home address, which leads to the caller's first page, and any address that leads nowhere. */
import { watchEffect } from 'vue'
import { useRoute, useRouter } from 'vue-router'

import { t } from './messages'
import { menu } from './router'

const route = useRoute()
const router = useRouter()
watchEffect(() => {
  if (route.path === '/' && menu.value[0]) void router.replace(menu.value[0].to)
})
</script>

<template>
  <a-result v-if="!menu.length" status="info">
    <template #title
      ><h1>{{ t('noPages') }}</h1></template
    >
  </a-result>
  <a-result v-else-if="route.path !== '/'" status="info">
    <template #title
      ><h1>{{ t('noSuchPage') }}</h1></template
    >
    <template #extra>
      <router-link to="/">{{ t('home') }}</router-link>
    </template>
  </a-result>
</template>
