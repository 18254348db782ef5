<script setup lang="ts">
import type { Schemas } from '@/api/client'
import { headlineOf } from '@/designer/problemText'
import { describeProblem } from '@/wording/describe'

import { t } from './messages'

defineProps<{ problems: Schemas['Problem'][] }>()
</script>

<template>
  <a-alert v-if="problems.length" type="warning" :message="t('toMend')">
    <template #description>
      <div v-for="(problem, index) in problems" :key="index" style="overflow-wrap: anywhere">
        <strong>{{ headlineOf(problem) }}</strong> · {{ describeProblem(problem) }}
      </div>
    </template>
  </a-alert>
</template>
