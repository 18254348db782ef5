<script setup lang="ts">
import { computed } from 'vue'

import { useCatalog } from '../studio'
import { t } from './messages'

defineProps<{ label: string; placeholder: string }>()
const text = defineModel<string>()
const catalog = useCatalog()
const saved = computed(() =>
  (catalog?.expressions() ?? []).map((one) => ({ value: one.name, label: one.name, ...one })),
)
const pick = (name: unknown) => (text.value = saved.value.find((one) => one.name === name)?.expression)
</script>

<template>
  <a-textarea
    v-model:value="text"
    class="mono"
    :aria-label="label"
    :placeholder="placeholder"
    :auto-size="{ minRows: 2 }"
    :maxlength="4096"
    spellcheck="false"
  />
  <a-select
    v-if="saved.length"
    show-search
    :value="null as never"
    :options="saved"
    :placeholder="t('savedExpression')"
    :aria-label="t('savedExpression')"
    @change="pick"
  >
    <template #option="{ label: name, description, expression }">
      {{ name }} <span class="muted">{{ description || expression }}</span>
    </template>
  </a-select>
</template>
