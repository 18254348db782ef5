<script setup lang="ts">
/** Reloads on request, and when the reader comes back to the tab. Nothing polls, so an idle console costs nothing. */
import { ReloadOutlined } from '@ant-design/icons-vue'
import { useEventListener } from '@vueuse/core'
import IconButton from './IconButton.vue'
import { common } from './messages'

const props = defineProps<{ of: { reload: () => Promise<unknown> } }>()
useEventListener(document, 'visibilitychange', () => document.hidden || props.of.reload())
</script>

<template>
  <IconButton :icon="ReloadOutlined" :label="common('refresh')" @click="of.reload()" />
</template>
