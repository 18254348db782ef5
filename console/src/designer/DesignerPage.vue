<script setup lang="ts">
import { ref } from 'vue'

import { api } from '@/api/client'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import PageFrame from '@/shared/PageFrame.vue'

import DesignerStudio from './DesignerStudio.vue'
import { t } from './messages'

const props = defineProps<{ id: string }>()
const reloads = ref(0)
const design = useLoad(
  () => api.get('/workflow-definitions/{definition_id}', { path: { definition_id: props.id } }),
  () => `${props.id}:${reloads.value}`,
)
</script>

<template>
  <DesignerStudio v-if="design.data" :loaded="design.data" @reload="reloads++" />
  <PageFrame v-else :title="t('designer')" back="/definitions"><LoadState :of="design" /></PageFrame>
</template>
