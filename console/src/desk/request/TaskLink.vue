<script setup lang="ts">
/** Where a mail's link lands: it opens the task's request. */
import { watch } from 'vue'
import { useRouter } from 'vue-router'

import { api } from '@/api/client'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import PageFrame from '@/shared/PageFrame.vue'

import { t } from './messages'

const props = defineProps<{ id: string }>()
const router = useRouter()
const task = useLoad(
  () => api.get('/v1/tasks/{task_id}', { path: { task_id: props.id } }),
  () => props.id,
)
watch(
  () => task.data,
  (found) => found && router.replace({ path: `/requests/${found.instance_id}`, query: { task: found.id } }),
)
</script>

<template>
  <PageFrame :title="t('task')" back="/"><LoadState :of="task" /></PageFrame>
</template>
