<script setup lang="ts">
/** Asks for files to attach. */
import { PaperClipOutlined } from '@ant-design/icons-vue'
import { useFileDialog } from '@vueuse/core'

import { useFeedback } from '@/shared/feedback'

import { LARGEST_FILE } from '../attaching'
import { t } from '../messages'

const emit = defineEmits<{ pick: [files: File[]] }>()
const { message } = useFeedback()
const { open, onChange } = useFileDialog({ reset: true })

onChange((picked) => {
  const files = [...(picked ?? [])]
  const fitting = files.filter(({ size }) => size > 0 && size <= LARGEST_FILE)
  for (const file of files) if (!fitting.includes(file)) void message.error(t('fileSize', { name: file.name }), 6)
  if (fitting.length) emit('pick', fitting)
})
</script>

<template>
  <a-button @click="open()">
    <template #icon><PaperClipOutlined aria-hidden="true" /></template>{{ t('attach') }}
  </a-button>
</template>
