<script setup lang="ts">
/**
 * A dialog that is open while it is rendered. It runs `submit` once however often it is pressed, and closes unless that
 * gives false or is refused. After a refusal, what was typed is still there.
 */
import { computed, onMounted, onUnmounted, ref, shallowRef, useTemplateRef } from 'vue'

import { ApiError } from '@/api/errors'
import { listOf, objectOf, textOf } from '@/graph/drawing'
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
const emit = defineEmits<{ close: [refused?: boolean] }>()

const busy = ref(false)
const refusal = shallowRef<unknown>()
const problems = computed(() =>
  listOf(refusal.value instanceof ApiError && refusal.value.details.problems).map((each) =>
    textOf(objectOf(each).message),
  ),
)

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

const dismiss = () => emit('close', Boolean(refusal.value))

const opener = document.activeElement as HTMLElement | null
const form = useTemplateRef('form')
// The dialog takes the focus for itself first.
onMounted(() => setTimeout(() => form.value?.querySelector<HTMLElement>('input:enabled, textarea')?.focus()))
onUnmounted(() => opener?.focus())
</script>

<template>
  <a-modal open :title="title" :width="width" :footer="null" :mask-closable="false" @cancel="dismiss">
    <form ref="form" class="stack" style="gap: 16px; margin-top: 12px" @submit.prevent="send">
      <slot />
      <a-alert v-if="refusal" type="error" show-icon :message="describeError(refusal)">
        <template v-if="problems.length" #description>
          <div v-for="(problem, index) in problems" :key="index">{{ problem }}</div>
        </template>
      </a-alert>
      <div class="row" style="justify-content: flex-end">
        <a-button @click="dismiss">{{ common('cancel') }}</a-button>
        <a-button type="primary" html-type="submit" :danger="danger" :loading="busy" :disabled="incomplete">
          {{ okText }}
        </a-button>
      </div>
    </form>
  </a-modal>
</template>
