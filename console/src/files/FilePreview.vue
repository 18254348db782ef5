<script setup lang="ts">
/** Shows an image or a PDF. The content is never opened as a page, so nothing in it can run. */
import { useObjectUrl } from '@vueuse/core'
import { computed, defineAsyncComponent, ref } from 'vue'

import { useAction } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import OpenDialog from '@/shared/OpenDialog.vue'

import { fileName } from './known'
import { t } from './messages'
import { previewType } from './sniffing'
import { contentOf, download } from './transfer'

const PdfPages = defineAsyncComponent(() => import('./PdfPages.vue'))

const props = defineProps<{ id: string }>()
defineEmits<{ close: [] }>()

const file = useLoad(async () => {
  const content = await contentOf(props.id)
  const type = await previewType(content)
  return { typed: type ? new Blob([content], { type }) : undefined }
})
const damaged = ref(false)
const shown = computed(() => (damaged.value ? undefined : file.data?.typed))
const image = useObjectUrl(() => (shown.value?.type.startsWith('image/') ? shown.value : undefined))
const { run: save } = useAction(() => download(props.id))
</script>

<template>
  <OpenDialog :title="fileName(id)" :width="880" @close="$emit('close')">
    <div class="stack">
      <LoadState :of="file">
        <img v-if="image" :src="image" :alt="fileName(id)" @error="damaged = true" />
        <PdfPages v-else-if="shown?.type === 'application/pdf'" :content="shown" @failed="damaged = true" />
        <a-alert v-else type="info" show-icon :message="t('noPreview')" />
      </LoadState>
      <div class="row" style="justify-content: flex-end">
        <a-button @click="save()">{{ t('download') }}</a-button>
      </div>
    </div>
  </OpenDialog>
</template>

<style scoped>
img {
  display: block;
  max-width: 100%;
  margin: 0 auto;
}
</style>
