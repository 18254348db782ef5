<script setup lang="ts">
/** A dialog that is open while it is rendered. The library moves the focus only for one that opens later. */
import { onMounted, onUnmounted, useTemplateRef } from 'vue'

const { width = 520 } = defineProps<{ title: string; width?: number }>()
defineEmits<{ close: [] }>()

const opener = document.activeElement as HTMLElement | null
const body = useTemplateRef('body')
const takeFocus = () => (body.value?.querySelector<HTMLElement>('input:enabled, textarea') ?? body.value)?.focus()
// Its content is put in place a moment after it mounts.
onMounted(() => setTimeout(takeFocus))
onUnmounted(() => opener?.focus())
</script>

<template>
  <a-modal open :title="title" :width="width" :footer="null" @cancel="$emit('close')">
    <div ref="body" tabindex="-1" style="margin-top: 12px; outline: none"><slot /></div>
  </a-modal>
</template>
