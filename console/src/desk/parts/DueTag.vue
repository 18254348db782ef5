<script setup lang="ts">
import { useTimestamp } from '@vueuse/core'
import { computed } from 'vue'
import { formatTime } from '@/shared/format'
import StateTag from '@/shared/StateTag.vue'
import { t } from '../messages'

const props = defineProps<{ at: string }>()
const now = useTimestamp({ interval: 60_000 })
const isLate = computed(() => Date.parse(props.at) <= now.value)
</script>

<template>
  <StateTag :state="isLate ? 'failed' : 'pending'">{{
    t(isLate ? 'overdue' : 'due', { time: formatTime(at) })
  }}</StateTag>
</template>
