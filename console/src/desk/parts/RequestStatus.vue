<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import StateTag from '@/shared/StateTag.vue'
import { t } from '../messages'

const props = defineProps<{ request: Schemas['Instance'] }>()
const state = computed(() => {
  const { incidents, tasks, status } = props.request
  if (incidents.length) return 'incident'
  return tasks.some((task) => task.kind === 'resubmit') ? 'returned' : status
})
</script>

<template>
  <StateTag :state="state">{{ t(`state.${state}`) }}</StateTag>
</template>
