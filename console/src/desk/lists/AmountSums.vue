<script setup lang="ts">
import { computed } from 'vue'
import { useProcesses } from '@/shared/processes'
import { t } from '../messages'
import { sumsOf, type Summarised } from './summary'

const props = defineProps<{ of: Summarised[] }>()
const { processes } = useProcesses()
const sums = computed(() => sumsOf(props.of))
const processOf = (id: string) => sums.value.length > 1 && processes.data?.find((each) => each.id === id)?.title
</script>

<template>
  <div v-if="sums.length" class="row wrap" style="gap: 0 16px">
    <span v-for="sum in sums" :key="sum.key">
      <span class="muted">{{ [processOf(sum.definition), t('sumOf', sum)].filter(Boolean).join(' · ') }}</span>
      {{ ' ' }}<b>{{ sum.text }}</b>
    </span>
  </div>
</template>
