<script setup lang="ts">
/** Draws a PDF on a canvas, one page at a time. Its scripts, links and forms are never loaded. */
import { getDocument, GlobalWorkerOptions, version, type PDFDocumentLoadingTask } from 'pdfjs-dist/legacy/build/pdf.mjs'
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url'
import { onMounted, onUnmounted, ref, useTemplateRef } from 'vue'

import { t } from './messages'

/** The longer side of a drawn page. It also bounds the memory that a huge page can ask for. */
const PIXELS = 2200

const props = defineProps<{ content: Blob }>()
const emit = defineEmits<{ failed: [] }>()

const canvas = useTemplateRef('canvas')
const [page, pages, drawing] = [ref(1), ref(0), ref(true)]
let loading: PDFDocumentLoadingTask | undefined

async function open() {
  GlobalWorkerOptions.workerSrc = workerUrl
  const resources = new URL(`/assets/pdfjs-${version}/`, location.href).href
  return getDocument({
    data: await props.content.arrayBuffer(),
    cMapUrl: `${resources}cmaps/`,
    wasmUrl: `${resources}wasm/`,
    // The content security policy allows neither.
    isEvalSupported: false,
    useWasm: false,
  })
}

async function show(number: number) {
  drawing.value = true
  try {
    loading ??= await open()
    const pdf = await loading.promise
    const sheet = await pdf.getPage(number)
    const natural = sheet.getViewport({ scale: 1 })
    const viewport = sheet.getViewport({ scale: PIXELS / Math.max(natural.width, natural.height) })
    Object.assign(canvas.value!, { width: viewport.width, height: viewport.height })
    await sheet.render({ canvas: canvas.value, viewport }).promise
    ;[page.value, pages.value] = [number, pdf.numPages]
  } catch {
    emit('failed')
  }
  drawing.value = false
}

onMounted(() => show(1))
onUnmounted(() => loading?.destroy())
</script>

<template>
  <div class="stack" :aria-busy="drawing">
    <div v-if="pages > 1" class="row" style="justify-content: center">
      <a-button :disabled="page === 1" @click="drawing || show(page - 1)">{{ t('previous') }}</a-button>
      <span role="status">{{ t('page', { n: page, pages }) }}</span>
      <a-button :disabled="page === pages" @click="drawing || show(page + 1)">{{ t('next') }}</a-button>
    </div>
    <a-spin v-if="!pages" />
    <canvas v-show="pages" ref="canvas" role="img" :aria-label="t('page', { n: page, pages })" />
  </div>
</template>

<style scoped>
canvas {
  width: 100%;
  border: 1px solid var(--line);
}
</style>
