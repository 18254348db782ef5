<script setup lang="ts">
/**
 * A number box that reads numbers as the reader's locale writes them. Empty is undefined. Text that it cannot accept
 * stays in the box with a message and makes the box invalid, while the value goes back to what it was before the edit.
 */
import { refDebounced } from '@vueuse/core'
import { computed, ref, useAttrs, useId, useTemplateRef, watch } from 'vue'

import type { Exact } from '@/api/json'

import { t } from './inputMessages'
import { formatNumber, readNumber, writeNumber } from './numbers'
import { useValidity } from './validity'

const TYPING_PAUSE_MS = 800

defineOptions({ inheritAttrs: false })
const props = defineProps<{ min?: number; max?: number; whole?: boolean; status?: 'error' }>()
const value = defineModel<Exact>()

const attrs = useAttrs()
const boxAttrs = () => ({ ...attrs, class: undefined, style: undefined })
const messageId = useId()

const text = ref(writeNumber(value.value))
const mistake = ref('')
let [beforeEdit, given] = [value.value, value.value]

function judge(typed: string): { value?: Exact; mistake?: string } {
  const reading = readNumber(typed)
  if ('fault' in reading) {
    if (reading.fault === 'invalid')
      return { mistake: t('notNumber', { example: formatNumber(props.whole ? 12 : 1250.5) }) }
    const [one, other] = reading.readings.map((each) => writeNumber(each))
    return { mistake: t('ambiguous', { one, other }) }
  }
  if (reading.value === undefined) return {}
  const { min = -Infinity, max = Infinity, whole } = props
  const size = Number(String(reading.value))
  if (whole && /\.\d*[1-9]/.test(writeNumber(reading.value, 'en'))) return { mistake: t('notWhole') }
  if (size < min) return { mistake: t('tooSmall', { limit: formatNumber(min) }) }
  return size > max ? { mistake: t('tooLarge', { limit: formatNumber(max) }) } : reading
}

function enter(typed: string) {
  const verdict = judge(typed)
  ;[text.value, mistake.value] = [typed, verdict.mistake ?? '']
  given = verdict.mistake ? beforeEdit : verdict.value
  if (String(given) !== String(value.value)) value.value = given
}

// Only a change from outside rewrites the text: "5.0" is on its way to "5.05".
watch(value, (now) => {
  if (String(now) !== String(given)) [text.value, mistake.value, given, beforeEdit] = [writeNumber(now), '', now, now]
})

// "1,2" is on its way to "1,250", so the message waits for a pause.
const paused = refDebounced(text, TYPING_PAUSE_MS)
const shown = computed(() => (paused.value === text.value ? mistake.value : ''))

const root = useTemplateRef('root')
useValidity(
  () => root.value?.querySelector('input'),
  () => mistake.value,
)
</script>

<template>
  <div ref="root" class="number" :class="$attrs.class" :style="$attrs.style as string">
    <a-input
      inputmode="decimal"
      autocomplete="off"
      v-bind="boxAttrs()"
      :value="text"
      :status="shown ? 'error' : status"
      :aria-invalid="Boolean(mistake || status)"
      :aria-describedby="shown ? messageId : undefined"
      @focus="beforeEdit = value"
      @update:value="enter"
    />
    <div v-if="shown" :id="messageId" role="alert" class="box-mistake">{{ shown }}</div>
  </div>
</template>

<style scoped>
.number {
  min-width: 0;
}
.box-mistake {
  margin-top: 4px;
  font-size: 12px;
  color: var(--danger);
  white-space: normal;
}
</style>
