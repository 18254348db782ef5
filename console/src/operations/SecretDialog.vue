<script setup lang="ts">
import { common } from '@/shared/messages'

import CopyButton from './CopyButton.vue'
import { t } from './messages'

defineProps<{ title: string; secret: string }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <a-modal open :title="title" :mask-closable="false" @cancel="$emit('close')">
    <div class="stack" style="margin: 12px 0 20px">
      <a-alert type="warning" show-icon :message="t('shownOnce')" />
      <a-textarea readonly class="mono" :aria-label="title" :value="secret" :rows="3" />
    </div>
    <template #footer>
      <a-button @click="$emit('close')">{{ common('close') }}</a-button>
      <CopyButton type="primary" :text="secret" />
    </template>
  </a-modal>
</template>
