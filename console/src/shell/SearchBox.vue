<script setup lang="ts">
import { SearchOutlined } from '@ant-design/icons-vue'
import { ref, watch } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { t } from './messages'

const [route, router] = [useRoute(), useRouter()]
const typed = ref('')
const isSearching = () => route.path === '/search'
watch(
  () => (isSearching() ? String(route.query.q ?? '') : ''),
  (q) => (typed.value = q),
  { immediate: true },
)
const search = () =>
  router.push({ path: '/search', query: { ...(isSearching() && route.query), q: typed.value.trim() || undefined } })
</script>

<template>
  <form role="search" @submit.prevent="search">
    <a-input
      v-model:value="typed"
      enterkeyhint="search"
      :maxlength="1024"
      :aria-label="t('search')"
      :placeholder="t('search')"
    >
      <template #prefix><SearchOutlined aria-hidden="true" /></template>
    </a-input>
  </form>
</template>

<style scoped>
form {
  flex: 0 1 360px;
  min-width: 0;
}
</style>
