<script setup lang="ts">
import { CopyOutlined, PartitionOutlined, RedoOutlined, SnippetsOutlined, UndoOutlined } from '@ant-design/icons-vue'
import { useResizeObserver } from '@vueuse/core'
import { nextTick, onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch, watchEffect } from 'vue'
import { idOf } from '@/graph/drawing'
import { laidOut } from '@/graph/layout'
import type { Highlights } from '@/graph/highlights'
import { t as graphText } from '@/graph/messages'
import type { Shape } from '@/graph/shapes'
import { summaryOf } from '@/graph/summaries'
import ZoomButtons from '@/graph/ZoomButtons.vue'
import IconButton from '@/shared/IconButton.vue'
import { makeBoard, type Board } from './board'
import { makeCommands } from './commands'
import { resized } from './edits'
import { t } from './messages'
import StencilPanel from './StencilPanel.vue'
import { useStudio } from './studio'

const props = defineProps<{ highlights: Highlights }>()
const studio = useStudio()
const { drawing, editable, selection, spotlight, history, effective } = studio
const commands = makeCommands(studio)

const frame = useTemplateRef('frame')
const surface = useTemplateRef('surface')
const board = shallowRef<Board>()

function open() {
  const start = drawing.value.nodes.find((node) => node.shape === 'wf-start')
  board.value?.canvas.open(start && idOf(start))
}

function resize() {
  if (frame.value) board.value?.canvas.resize(frame.value.clientWidth, frame.value.clientHeight)
}
useResizeObserver(frame, resize)

onMounted(() => {
  if (!surface.value) return
  const made = (board.value = makeBoard(surface.value, studio))
  watchEffect(() =>
    made.canvas.show(effective.value.drawing, spotlight.value ?? props.highlights, editable.value ? 'edit' : 'inspect'),
  )
  resize()
  open()
})
onBeforeUnmount(() => board.value?.dispose())

watch(selection, (ids) => board.value?.showSelection(ids), { flush: 'post' })
watch(
  studio.sought,
  (sought) => {
    resize()
    if (sought) board.value?.canvas.reveal(sought.id)
  },
  { flush: 'post' },
)

function add(shape: Shape) {
  const { x = 0, y = 0 } = board.value?.canvas.graph.getGraphArea().center ?? {}
  commands.add(shape, { x: Math.round(x / 10) * 10 - 90, y: Math.round(y / 10) * 10 - 30 }, (box) =>
    board.value?.canvas.edgeUnder(box),
  )
}

function drag(shape: Shape, event: MouseEvent) {
  board.value?.drag({ shape, title: graphText(shape), summary: summaryOf({ shape }), removable: false }, event)
  frame.value?.focus()
}

async function tidy() {
  studio.draw(laidOut(resized(drawing.value)))
  await nextTick()
  open()
}
</script>

<template>
  <StencilPanel v-if="editable" @add="add" @drag="drag" />
  <div class="column">
    <div class="stage">
      <div
        ref="frame"
        class="board"
        :class="{ editable }"
        data-canvas
        role="application"
        tabindex="0"
        :aria-label="t('canvas')"
        @pointerdown="frame?.focus()"
      >
        <div ref="surface" />
      </div>
      <div v-if="editable" class="tools">
        <IconButton :icon="UndoOutlined" :label="t('undo')" :disabled="!history.canUndo.value" @click="history.undo" />
        <IconButton :icon="RedoOutlined" :label="t('redo')" :disabled="!history.canRedo.value" @click="history.redo" />
        <IconButton :icon="CopyOutlined" :label="t('copy')" :disabled="!selection.length" @click="commands.copy" />
        <IconButton
          :icon="SnippetsOutlined"
          :label="t('paste')"
          :disabled="!commands.canPaste()"
          @click="commands.paste"
        />
        <IconButton :icon="PartitionOutlined" :label="t('layout')" @click="tidy" />
      </div>
      <ZoomButtons v-if="board" :canvas="board.canvas" style="top: 12px; bottom: auto" />
    </div>
    <slot />
  </div>
</template>

<style scoped>
.column {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
}
.stage {
  position: relative;
  flex: 1;
  min-width: 0;
  min-height: 0;
}
.board {
  position: absolute;
  inset: 0;
  outline: none;
}
/* With `hidden`, focusing a step that is out of view would scroll the layers apart. */
.board,
.board :deep(.x6-graph) {
  overflow: clip;
}
.tools {
  position: absolute;
  top: 12px;
  left: 12px;
  padding: 2px;
  background: #fff;
  border: 1px solid var(--line);
  border-radius: 8px;
}
.board :deep(.x6-node-selected .node-card) {
  box-shadow:
    0 0 0 2px #fff,
    0 0 0 4px var(--primary);
}
.board :deep(.x6-edge-selected > path:nth-child(2)) {
  stroke: var(--primary);
  stroke-width: 2.5;
}
/* Each port is a layer to paint, and a large graph has hundreds. */
.board :deep(.x6-graph:has(.node-moving) .x6-port) {
  display: none;
}
/* The transparent stroke makes a small dot easy to hit. */
.board :deep(.x6-port-body) {
  stroke-width: 14;
}
.board.editable :deep(.x6-port-body[data-linked='true']) {
  fill: #c2c8d5;
}
.board.editable :deep(.x6-node:hover .x6-port-body) {
  fill: var(--primary);
  stroke: rgb(36 91 219 / 15%);
}
</style>
