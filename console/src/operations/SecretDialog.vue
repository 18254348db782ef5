<script setup lang="ts">
import { common } from '@/shared/messages'
import OpenDialog from '@/shared/OpenDialog.vue'
import CopyButton from './CopyButton.vue'
import { t } from './messages'

defineProps<{ title: string; secret: string }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <OpenDialog :title="title" :mask-closable="false" @close="$emit('close')">
    <div class="stack">
      <a-alert type="warning" show-icon :message="t('shownOnce')" />
      <a-textarea readonly class="mono" :aria-label="title" :value="secret" :rows="3" />
      <div class="row" style="justify-content: flex-end">
        <a-button @click="$emit('close')">{{ common('close') }}</a-button>
        <CopyButton type="primary" :text="secret" />
      </div>
    </div>
  </OpenDialog>
</template>
