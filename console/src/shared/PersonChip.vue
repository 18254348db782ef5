<script setup lang="ts">
import { nameOf } from './directory'
import InitialBadge from './InitialBadge.vue'

defineProps<{ user: string }>()
</script>

<template>
  <span style="display: inline-flex; gap: 6px; align-items: center; vertical-align: top">
    <InitialBadge :name="nameOf('user', user)" :seed="user" :size="20" />{{ nameOf('user', user) }}
  </span>
</template>
