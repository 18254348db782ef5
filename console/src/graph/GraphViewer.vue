<script setup lang="ts">
/** A graph to look at, with highlights on it. */
import { useResizeObserver } from '@vueuse/core'
import { computed, onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue'

import { Canvas } from './canvas'
import { idOf, readDrawing } from './drawing'
import { drawable } from './layout'
import type { Highlights } from './highlights'
import { t } from './messages'
import ZoomButtons from './ZoomButtons.vue'

const {
  graph,
  highlights = {},
  height = 480,
  outline,
} = defineProps<{ graph: unknown; highlights?: Highlights; height?: number | string; outline?: boolean }>()

const frame = useTemplateRef('frame')
const surface = useTemplateRef('surface')
const canvas = shallowRef<Canvas>()
const drawing = computed(() => drawable(readDrawing(graph)))

function open() {
  if (!frame.value?.clientWidth) return
  const { nodes } = drawing.value
  const focus = nodes.find((node) => highlights[idOf(node)]?.tone === 'current') ?? nodes[0]
  canvas.value?.graph.resize(frame.value.clientWidth, frame.value.clientHeight)
  canvas.value?.open(focus && idOf(focus))
}

onMounted(() => {
  if (!surface.value) return
  canvas.value = new Canvas(surface.value)

  watchEffect(() => canvas.value?.show(drawing.value, highlights, outline ? 'outline' : 'read'))
  watch(drawing, open, { flush: 'post' })
})
useResizeObserver(frame, open)
onBeforeUnmount(() => canvas.value?.graph.dispose())
defineExpose({ reveal: (id: string) => canvas.value?.reveal(id) })
</script>

<template>
  <div
    ref="frame"
    class="viewer"
    role="group"
    :aria-label="t('graph')"
    :style="{ height: typeof height === 'number' ? `${height}px` : height }"
  >
    <div ref="surface" style="position: absolute" />
    <ZoomButtons v-if="canvas" :canvas="canvas" />
  </div>
</template>

<style scoped>
.viewer {
  position: relative;
  overflow: hidden;
  background: #fafbfc;
  border: 1px solid var(--line);
  border-radius: 8px;
}
</style>
