<script setup lang="ts">
/** One file: its name downloads it, and an image or a PDF can be previewed. The slot holds further buttons. */
import { EyeOutlined, FileOutlined } from '@ant-design/icons-vue'
import { computed, defineAsyncComponent, ref } from 'vue'

import { useAction } from '@/shared/feedback'
import IconButton from '@/shared/IconButton.vue'

import { fileName, formatSize, knownFile } from './known'
import { t } from './messages'
import { looksPreviewable } from './sniffing'
import { download } from './transfer'

const FilePreview = defineAsyncComponent(() => import('./FilePreview.vue'))

const props = defineProps<{ id: string; note?: string }>()
const file = computed(() => knownFile(props.id))
const canOpen = computed(() => Boolean(file.value?.instanceId || file.value?.picked))
const caption = computed(() => [props.note, file.value && formatSize(file.value.size)].filter(Boolean).join(' · '))

const previewing = ref(false)
const { run: save } = useAction(() => download(props.id))
</script>

<template>
  <div class="file">
    <FileOutlined aria-hidden="true" />
    <div class="about">
      <button v-if="canOpen" type="button" class="name" @click="save()">{{ fileName(id) }}</button>
      <span v-else>{{ fileName(id) }}</span>
      <span class="muted caption">{{ caption }}</span>
    </div>
    <IconButton
      v-if="canOpen && looksPreviewable(fileName(id))"
      :icon="EyeOutlined"
      :label="t('preview', { name: fileName(id) })"
      @click="previewing = true"
    />
    <slot />
    <FilePreview v-if="previewing" :id="id" @close="previewing = false" />
  </div>
</template>

<style scoped>
.file {
  display: flex;
  gap: 4px;
  align-items: center;
  min-height: 40px;
  padding: 4px 4px 4px 12px;
  background: var(--ground);
  border-radius: 6px;
}
.about {
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  gap: 0 8px;
  align-items: baseline;
  min-width: 0;
  padding: 0 4px;
  overflow-wrap: anywhere;
}
.name {
  padding: 0;
  color: var(--primary);
  text-align: left;
  cursor: pointer;
  background: none;
  border: 0;
}
.name:hover {
  text-decoration: underline;
}
.caption {
  font-size: 12px;
}
</style>
