<script setup lang="ts">
/** Asks for files. While `mistake` has a text, the form around it cannot be sent. */
import { PaperClipOutlined } from '@ant-design/icons-vue'
import { useTemplateRef } from 'vue'

import { useFeedback } from '@/shared/feedback'
import { useValidity } from '@/shared/validity'

import { t } from './messages'
import { LARGEST_FILE } from './transfer'

const props = defineProps<{ id?: string; label?: string; single?: boolean; loading?: boolean; mistake?: string }>()
const emit = defineEmits<{ pick: [files: File[]] }>()
const { message } = useFeedback()

const input = useTemplateRef('input')
useValidity(
  () => input.value,
  () => props.mistake ?? '',
)

function take() {
  const files = [...input.value!.files!]
  input.value!.value = ''
  const fitting = files.filter(({ size }) => size > 0 && size <= LARGEST_FILE)
  for (const file of files) if (!fitting.includes(file)) void message.error(t('badSize', { name: file.name }), 6)
  if (fitting.length) emit('pick', fitting)
}
</script>

<template>
  <span class="picker">
    <a-button :loading="loading" @click="input?.click()">
      <template #icon><PaperClipOutlined aria-hidden="true" /></template>{{ label ?? t('attach') }}
    </a-button>
    <input :id="id" ref="input" type="file" tabindex="-1" aria-hidden="true" :multiple="!single" @change="take" />
  </span>
</template>

<style scoped>
.picker {
  position: relative;
  align-self: flex-start;
}
/* It must be able to take the focus, or the browser cannot say why the form was not sent. */
input {
  position: absolute;
  inset: 0;
  width: 100%;
  pointer-events: none;
  opacity: 0;
}
</style>
