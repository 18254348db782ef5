<script setup lang="ts">
import { useClipboard } from '@vueuse/core'

import { t } from './messages'

defineProps<{ text: string }>()
const { copy, copied } = useClipboard({ legacy: true })
</script>

<template>
  <a-button @click="copy(text)">{{ t(copied ? 'copied' : 'copy') }}</a-button>
</template>
