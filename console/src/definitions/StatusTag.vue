<script setup lang="ts">
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import { t } from './messages'

const props = defineProps<{ design: Schemas['DesignSummary'] }>()
// A version that was published through the API has a name of its own, such as v2.
const version = computed(() => props.design.latestVersion?.replace(/^(?=\d)/, 'v'))
const COLOURS = ['warning', 'success', 'default']
</script>

<template>
  <span style="flex: none">
    <a-tag :color="COLOURS[design.status]" :bordered="false">
      {{ t(`status.${design.status}`) }}{{ design.status === 1 ? ` ${version}` : '' }}
    </a-tag>
    <a-tag v-if="design.status === 0 && design.latestVersion" :bordered="false">
      {{ t('live', { version }) }}
    </a-tag>
  </span>
</template>
