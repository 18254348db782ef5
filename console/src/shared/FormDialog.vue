<script setup lang="ts">
/**
 * A dialog that runs `submit` once however often it is pressed, and closes unless that
 * gives false or is refused. After a refusal, what was typed is still there.
 */
import { computed, ref } from 'vue'
import { ApiError } from '@/api/errors'
import { listOf, objectOf } from '@/api/json'
import { describeProblem } from '@/wording/describe'
import { useRefusal } from '@/wording/refusal'
import { useFeedback } from './feedback'
import { common } from './messages'
import OpenDialog from './OpenDialog.vue'
import type { Unsent } from './unsent'
import UnsentNotice from './UnsentNotice.vue'

const { submit, unsent } = defineProps<{
  title: string
  okText: string
  submit: () => Promise<unknown>
  danger?: boolean
  incomplete?: boolean
  width?: number
  /** What keeps the dialog's input until it has been sent. */
  unsent?: Unsent
}>()
const emit = defineEmits<{ close: [refused?: boolean] }>()

const { held } = useFeedback()
const busy = ref(false)
const { refusal, refusalText, names, marked } = useRefusal()
const problems = computed(() =>
  listOf(refusal.value instanceof ApiError && refusal.value.details.problems).map((each) =>
    describeProblem(objectOf(each), names),
  ),
)

async function send() {
  if (busy.value) return
  busy.value = true
  refusal.value = undefined
  try {
    if ((await submit()) === false) return
    unsent?.forget()
    emit('close')
  } catch (error) {
    if (held(error)) emit('close')
    else refusal.value = error
  } finally {
    busy.value = false
  }
}

const dismiss = () => emit('close', Boolean(refusal.value))
</script>

<template>
  <OpenDialog :title="title" :width="width" :mask-closable="false" @close="dismiss">
    <form class="stack" style="gap: 16px" @submit.prevent="send">
      <UnsentNotice v-if="unsent" :of="unsent" />
      <slot />
      <a-alert v-if="refusal && (!marked || problems.length)" type="error" show-icon :message="refusalText">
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
  </OpenDialog>
</template>
