<script setup lang="ts">
import { computed } from 'vue'

import { t as graphText } from '@/graph/messages'
import { SHAPES, type Shape } from '@/graph/shapes'

import { t } from './messages'
import { useStudio } from './studio'

const DRAG_AFTER_PX = 4

const emit = defineEmits<{ add: [shape: Shape]; drag: [shape: Shape, event: MouseEvent] }>()
const { drawing } = useStudio()

const groups = computed((): ['people' | 'routing' | 'automatic' | 'ends', Shape[]][] => {
  const hasStart = drawing.value.nodes.some((node) => node.shape === 'wf-start')
  return [
    ['people', ['wf-approval', 'wf-cc']],
    ['routing', ['wf-condition', 'wf-parallel']],
    ['automatic', ['wf-timer', 'wf-subprocess', 'wf-task']],
    ['ends', hasStart ? ['wf-end'] : ['wf-start', 'wf-end']],
  ]
})

// A drag starts only once the pointer has moved, so that a press can still become a click.
let pressed: { shape: Shape; at: MouseEvent } | undefined
const press = (shape: Shape, at: MouseEvent) => (pressed = { shape, at })
function move(event: MouseEvent) {
  if (!event.buttons) pressed = undefined
  if (!pressed || Math.hypot(event.x - pressed.at.x, event.y - pressed.at.y) < DRAG_AFTER_PX) return
  emit('drag', pressed.shape, event)
  pressed = undefined
}
</script>

<template>
  <div class="stencil" role="group" :aria-label="t('steps')" @mousemove="move" @mouseleave="move">
    <template v-for="[group, shapes] in groups" :key="group">
      <div class="heading muted">{{ t(`group.${group}`) }}</div>
      <button
        v-for="shape in shapes"
        :key="shape"
        type="button"
        class="row"
        @mousedown="press(shape, $event)"
        @click="emit('add', shape)"
      >
        <span class="icon" :style="{ background: SHAPES[shape].colour }">
          <component :is="SHAPES[shape].icon" aria-hidden="true" />
        </span>
        {{ graphText(shape) }}
      </button>
    </template>
    <p class="muted">{{ t('stencilHelp') }}</p>
  </div>
</template>

<style scoped>
.stencil {
  display: flex;
  flex: none;
  flex-direction: column;
  gap: 6px;
  width: 176px;
  padding: 4px 12px;
  overflow: auto;
  background: #fff;
  border-right: 1px solid var(--line);
}
.heading,
p {
  margin: 10px 0 0;
  font-size: 12px;
}
button {
  flex: none;
  padding: 6px 8px;
  white-space: nowrap;
  cursor: grab;
  background: #fff;
  border: 1px solid var(--line);
  border-radius: 8px;
}
button:hover {
  border-color: var(--primary);
}
.icon {
  width: 24px;
  line-height: 24px;
  color: #fff;
  border-radius: 6px;
}
@media (max-width: 767px) {
  .stencil {
    flex-direction: row;
    width: auto;
    padding: 6px 8px;
    border-bottom: 1px solid var(--line);
  }
  .heading,
  p {
    display: none;
  }
}
</style>
