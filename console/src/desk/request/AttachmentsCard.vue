<script setup lang="ts">
/** The files that no field shows: those of the request as a whole, and those that a field used to hold. */
import { DeleteOutlined } from '@ant-design/icons-vue'
import { computed } from 'vue'
import { api } from '@/api/client'
import { stringifyJson } from '@/api/json'
import FileButton from '@/files/FileButton.vue'
import FileChip from '@/files/FileChip.vue'
import { t as files } from '@/files/messages'
import { upload } from '@/files/transfer'
import { describeError, useAction, useFeedback } from '@/shared/feedback'
import IconButton from '@/shared/IconButton.vue'
import { actorName } from '@/shared/people'
import { useRemoval } from '@/shared/removal'
import SectionCard from '@/shared/SectionCard.vue'
import { t } from '../messages'
import type { HistoryEvent, InstanceDetail } from './instanceDetail'

const props = defineProps<{ detail: InstanceDetail; reload: () => Promise<void> }>()
const { message } = useFeedback()

const listed = computed(() => {
  const latest = new Map(props.detail.events.map((event) => [event.attachment_id, event]))
  const data = stringifyJson(props.detail.request.data)
  return [...latest.values()].filter(
    ({ type, attachment_id: id, field }) => type === 'attachment.added' && id && !(field && data.includes(id)),
  )
})
const mayAttach = computed(() => props.detail.progress.actions.includes('attach'))
const noteOn = ({ actor, field }: HistoryEvent) =>
  [actorName(actor), field && files('replaced')].filter(Boolean).join(' · ')
const pathOf = (attachment_id: string) => ({ instance_id: props.detail.request.id, attachment_id })

const { run: attach, busy } = useAction(async (picked: File[]) => {
  for (const file of picked) {
    try {
      const path = pathOf(await upload(file))
      await api.post('/v1/instances/{instance_id}/attachments/{attachment_id}/complete', { path })
    } catch (error) {
      void message.error(files('notUploaded', { name: file.name, reason: describeError(error) }), 10)
    }
  }
  await props.reload()
})

const remove = useRemoval<HistoryEvent>({
  title: ({ name }) => files('removeAsk', { name }),
  consequence: () => files('removeHelp'),
  okText: () => files('removeOk'),
  remove: (file) =>
    api.delete('/v1/instances/{instance_id}/attachments/{attachment_id}', { path: pathOf(file.attachment_id!) }),
  then: () => props.reload(),
})
</script>

<template>
  <SectionCard v-if="listed.length || mayAttach" :title="t('attachments')">
    <template #actions><FileButton v-if="mayAttach" :loading="busy" @pick="attach" /></template>
    <FileChip v-for="file in listed" :id="file.attachment_id!" :key="file.seq" :note="noteOn(file)">
      <IconButton
        v-if="detail.progress.removable_attachments?.includes(file.attachment_id!)"
        :icon="DeleteOutlined"
        :label="files('remove', { name: file.name })"
        @click="remove(file)"
      />
    </FileChip>
  </SectionCard>
</template>
