<script setup lang="ts">
/** A value typed as JSON. While the text is not JSON, the value stays as it was and the box reports itself invalid. */
import { ref, watch } from 'vue'

import { isObject, parseJson, stringifyJson, type Json } from '@/api/json'
import { same } from '@/shared/merging'

import { t } from '../messages'

defineOptions({ inheritAttrs: false })
const { minRows = 3, object } = defineProps<{ minRows?: number; object?: boolean }>()
const value = defineModel<Json>()

const text = ref(stringifyJson(value.value, 2))
const mistake = ref('')
let typed = value.value

watch(value, (now) => {
  if (!same(now, typed)) [typed, text.value, mistake.value] = [now, stringifyJson(now, 2), '']
})

function read({ target }: Event) {
  const box = target as HTMLTextAreaElement
  try {
    const parsed = box.value.trim() ? parseJson(box.value) : undefined
    mistake.value = object && !isObject(parsed) ? t('notObject') : ''
    if (!mistake.value) value.value = typed = parsed
  } catch (error) {
    const position = Number(/position (\d+)/.exec(String(error))?.[1] ?? 0) + 1
    mistake.value = t('notJson', { position })
  }
  box.setCustomValidity(mistake.value)
}
</script>

<template>
  <div class="grow">
    <a-textarea
      v-model:value="text"
      v-bind="$attrs"
      class="mono"
      spellcheck="false"
      :status="mistake ? 'error' : undefined"
      :auto-size="{ minRows, maxRows: 28 }"
      @change="read"
    />
    <div v-if="mistake" role="alert" style="font-size: 12px; color: var(--danger)">{{ mistake }}</div>
  </div>
</template>
