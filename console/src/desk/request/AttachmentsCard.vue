<script setup lang="ts">
import { FileOutlined } from '@ant-design/icons-vue'
import { computed } from 'vue'
import { api } from '@/api/client'
import { useAction } from '@/shared/feedback'
import { actorName } from '@/shared/people'
import SectionCard from '@/shared/SectionCard.vue'
import { formatSize, useAttaching } from '../attaching'
import { t } from '../messages'
import FileButton from '../parts/FileButton.vue'
import type { InstanceDetail } from './instanceDetail'

const props = defineProps<{ detail: InstanceDetail; reload: () => Promise<void> }>()

const added = computed(() => props.detail.events.filter((event) => event.type === 'attachment.added'))
const mayAttach = computed(() => props.detail.progress.actions.includes('attach'))

const attach = useAttaching()
const { run: upload, busy } = useAction(async (files: File[]) => {
  await attach(props.detail.request.id, files)
  await props.reload()
})
const { run: download } = useAction(async (attachment_id: string) => {
  const path = { instance_id: props.detail.request.id, attachment_id }
  location.assign((await api.get('/v1/instances/{instance_id}/attachments/{attachment_id}', { path })).url)
})
</script>

<template>
  <SectionCard v-if="added.length || mayAttach" :title="t('attachments')">
    <template #actions><FileButton v-if="mayAttach" :loading="busy" @pick="upload" /></template>
    <button v-for="file in added" :key="file.seq" type="button" class="file row" @click="download(file.attachment_id!)">
      <FileOutlined aria-hidden="true" />
      <span class="grow ellipsis">{{ file.name }}</span>
      <span class="muted">{{ actorName(file.actor) }} · {{ formatSize(file.size ?? 0) }}</span>
    </button>
  </SectionCard>
</template>

<style scoped>
.file {
  padding: 8px 12px;
  color: var(--primary);
  text-align: left;
  cursor: pointer;
  background: var(--ground);
  border: 0;
  border-radius: 6px;
}
.file:hover {
  background: var(--primary-soft);
}
</style>
