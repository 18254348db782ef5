<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import StateTag from '@/shared/StateTag.vue'
import { t } from '../messages'

const props = defineProps<{ request: Schemas['Instance'] }>()
const state = computed(() => (props.request.incidents.length ? 'incident' : props.request.status))
</script>

<template>
  <StateTag :state="state">{{ t(`state.${state}`) }}</StateTag>
</template>
