<script setup lang="ts">
/**
 * A dialog that is open while it is rendered. It runs `submit` once however often it is pressed, and closes unless that
 * gives false or is refused. After a refusal, what was typed is still there.
 */
import { onMounted, onUnmounted, ref, shallowRef, useTemplateRef } from 'vue'

import { describeError } from '@/shared/feedback'
import { common } from '@/shared/messages'

const { submit, width = 520 } = defineProps<{
  title: string
  okText: string
  submit: () => Promise<unknown>
  danger?: boolean
  incomplete?: boolean
  width?: number
}>()
const emit = defineEmits<{ close: [] }>()

const busy = ref(false)
const refusal = shallowRef<unknown>()

async function send() {
  if (busy.value) return
  busy.value = true
  refusal.value = undefined
  try {
    if ((await submit()) !== false) emit('close')
  } catch (error) {
    refusal.value = error
  } finally {
    busy.value = false
  }
}

const opener = document.activeElement as HTMLElement | null
const form = useTemplateRef('form')
// The dialog takes the focus for itself first.
onMounted(() => setTimeout(() => form.value?.querySelector<HTMLElement>('input:enabled, textarea')?.focus()))
onUnmounted(() => opener?.focus())
</script>

<template>
  <a-modal open :title="title" :width="width" :footer="null" :mask-closable="false" @cancel="emit('close')">
    <form ref="form" class="stack" style="gap: 16px; margin-top: 12px" @submit.prevent="send">
      <slot />
      <a-alert v-if="refusal" type="error" show-icon :message="describeError(refusal)" />
      <div class="row" style="justify-content: flex-end">
        <a-button @click="emit('close')">{{ common('cancel') }}</a-button>
        <a-button type="primary" html-type="submit" :danger="danger" :loading="busy" :disabled="incomplete">
          {{ okText }}
        </a-button>
      </div>
    </form>
  </a-modal>
</template>
