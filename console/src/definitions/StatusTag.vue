<script setup lang="ts">
import type { Schemas } from '@/api/client'

import { t } from './messages'

defineProps<{ design: Schemas['DesignSummary'] }>()
const COLOURS = ['warning', 'success', 'default']
</script>

<template>
  <span style="flex: none">
    <a-tag :color="COLOURS[design.status]" :bordered="false">
      {{ t(`status.${design.status}`) }}{{ design.status === 1 ? ` v${design.latestVersion}` : '' }}
    </a-tag>
    <a-tag v-if="design.status === 0 && design.latestVersion" :bordered="false">{{
      t('live', { version: design.latestVersion })
    }}</a-tag>
  </span>
</template>
