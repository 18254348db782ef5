<script setup lang="ts">
import { useRoute } from 'vue-router'

import { api } from '@/api/client'
import { rememberAttachments } from '@/files/known'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import PageFrame from '@/shared/PageFrame.vue'

import { t } from '../messages'
import StartForm from './StartForm.vue'

const props = defineProps<{ id: string }>()
const route = useRoute()

/** `?like=` names an earlier request whose data fills the form. */
async function load() {
  const { like } = route.query
  const [form, earlier] = await Promise.all([
    api.get('/v1/startable/{definition_id}', { path: { definition_id: props.id } }),
    like
      ? api.get('/v1/instances/{instance_id}', { path: { instance_id: String(like) }, query: { archived: true } })
      : undefined,
  ])
  if (earlier) {
    const files = await api.get('/v1/instances/{instance_id}/attachments', {
      path: { instance_id: earlier.id },
      query: { limit: 100 },
    })
    rememberAttachments(earlier.id, files.items)
  }
  return { form, earlier: earlier?.data, like: earlier?.id }
}
const start = useLoad(load, () => props.id)
</script>

<template>
  <PageFrame :title="start.data?.form.title ?? t('newRequest')" :subtitle="start.data?.form.description" back="/start">
    <LoadState :of="start"><StartForm v-if="start.data" v-bind="start.data" /></LoadState>
  </PageFrame>
</template>
