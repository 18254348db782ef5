<script setup lang="ts">
import { demoUsers, me } from '@/session/session'

import { t } from './messages'

defineEmits<{ choose: [token: string] }>()
</script>

<template>
  <div role="group" :aria-label="t('switchUser')">
    <div class="muted">{{ t('switchUser') }}</div>
    <button
      v-for="user in demoUsers"
      :key="user.id"
      type="button"
      :aria-current="user.id === me?.user?.id"
      @click="$emit('choose', user.token)"
    >
      <strong>{{ user.name }}</strong>
      <div class="muted">{{ user.description }}</div>
    </button>
  </div>
</template>

<style scoped>
button {
  display: block;
  width: 100%;
  padding: 6px 12px;
  margin-top: 6px;
  text-align: left;
  cursor: pointer;
  background: #fff;
  border: 1px solid var(--line);
  border-radius: 8px;
}
button:hover,
button[aria-current='true'] {
  background: var(--primary-soft);
  border-color: var(--primary);
}
</style>
