<script setup lang="ts">
import { ClockCircleOutlined, CloseOutlined } from '@ant-design/icons-vue'
import type { Graph, Node } from '@antv/x6'
import { onUnmounted, shallowRef } from 'vue'
import { isSlim } from './drawing'
import { TONES } from './highlights'
import { t } from './messages'
import type { Card } from './projection'
import { SHAPES } from './shapes'

const props = defineProps<{ node: Node; graph: Graph }>()
const card = shallowRef(props.node.getData<Card>())
const follow = () => (card.value = props.node.getData<Card>())
props.node.on('change:data', follow)
onUnmounted(() => props.node.off('change:data', follow))

// A click gives the focus too, but selects by itself, so that Ctrl-click can select several.
const selectByKey = (event: FocusEvent) =>
  (event.target as Element).matches(':focus-visible') && props.graph.trigger('card:focus', props.node.id)
</script>

<template>
  <div
    class="node-card"
    :class="[card.fit, { slim: isSlim(card.shape) }]"
    :data-tone="card.highlight?.tone"
    :style="{ '--shape': SHAPES[card.shape].colour, '--tone': card.highlight && TONES[card.highlight.tone] }"
    :title="
      [card.title, card.summary, card.timeLimit && t('timeLimit', { limit: card.timeLimit })].filter(Boolean).join('\n')
    "
  >
    <span class="icon"><component :is="SHAPES[card.shape].icon" aria-hidden="true" /></span>
    <div
      class="text"
      v-bind="card.selectable ? { role: 'button', tabindex: 0 } : {}"
      @focus="selectByKey"
      @keydown.enter.space.prevent="graph.trigger('card:open', node.id)"
    >
      <div class="title ellipsis">{{ card.title }}</div>
      <div v-if="card.summary !== undefined" class="summary muted ellipsis">{{ card.summary || t('unset') }}</div>
      <div v-if="card.timeLimit && !card.fit" class="limit muted ellipsis">
        <ClockCircleOutlined aria-hidden="true" /> {{ t('timeLimit', { limit: card.timeLimit }) }}
      </div>
    </div>
    <span v-if="card.highlight?.label" class="badge ellipsis">{{ card.highlight.label }}</span>
    <button
      v-if="card.removable"
      type="button"
      tabindex="-1"
      :aria-label="t('deleteNode', { title: card.title })"
      @mousedown.stop
      @click="graph.trigger('card:remove', node.id)"
    >
      <CloseOutlined aria-hidden="true" />
    </button>
  </div>
</template>

<style>
/* Safari misplaces positioned elements inside SVG, so the badge and button overlap the card by margins in a grid. */
.node-card {
  display: grid;
  grid-template: 100% / auto minmax(0, 1fr);
  column-gap: 8px;
  align-items: center;
  height: 100%;
  padding: 0 10px;
  font-size: 13px;
  line-height: 18px;
  background: #fff;
  border: 1px solid #d5d9e0;
  border-radius: 8px;
  box-shadow: 0 1px 3px rgb(31 35 41 / 8%);
}
.node-card.slim {
  border-radius: 24px;
}
.node-card[data-tone] {
  background: color-mix(in srgb, var(--tone) 7%, #fff);
  border-color: var(--tone);
  box-shadow: 0 0 0 1px var(--tone);
}
.node-card[data-tone='current'] {
  box-shadow:
    0 0 0 1px var(--tone),
    0 0 0 5px rgb(36 91 219 / 18%);
}
.node-card[data-tone='removed'] .title {
  text-decoration: line-through;
}
.node-card > .icon {
  grid-area: 1 / 1;
  width: 26px;
  font-size: 14px;
  line-height: 26px;
  color: #fff;
  text-align: center;
  background: var(--shape);
  border-radius: 7px;
}
.node-card.slim > .icon {
  border-radius: 50%;
}
.node-card > .text {
  grid-area: 1 / 2;
  outline: none;
}
.node-card > :is(.badge, button) {
  grid-area: 1 / 1 / 2 / -1;
}
.node-card .title {
  font-weight: 600;
}
.node-card .summary {
  font-size: 12px;
}
.node-card .limit {
  font-size: 11px;
  line-height: 14px;
}
.node-card:has(.text:focus-visible) {
  outline: 2px solid var(--primary);
  outline-offset: 5px;
}
.node-card .badge {
  place-self: start;
  width: max-content;
  max-width: 170px;
  padding: 0 7px;
  /* Clear of the arrow that comes in at the top. */
  margin: -13px 0 0 calc(50% + 12px);
  font-size: 11px;
  color: #fff;
  background: var(--tone);
  border-radius: 9px;
}
.node-card button {
  visibility: hidden;
  place-self: start end;
  width: 18px;
  height: 18px;
  padding: 0;
  margin: -7px -17px 0 0;
  font-size: 9px;
  color: #fff;
  cursor: pointer;
  background: var(--muted);
  border: 0;
  border-radius: 50%;
}
.node-card:is(.narrow, .sign) {
  grid-template-columns: minmax(0, 1fr);
  text-align: center;
}
.node-card:is(.narrow, .sign) > .text {
  grid-column: 1;
}
.node-card:is(.narrow, .sign) .title {
  display: -webkit-box;
  font-size: 12px;
  line-height: 15px;
  white-space: normal;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 3;
}
.node-card.narrow > .icon {
  place-self: start;
  width: 20px;
  margin: -8px 0 0 -17px;
  font-size: 11px;
  line-height: 20px;
}
.node-card:is(.narrow, .sign) > .badge {
  justify-self: center;
  margin: -28px -50px 0;
}
.node-card.sign > .icon {
  justify-self: center;
}
.node-card.sign > .text {
  place-self: end center;
  width: 110px;
  height: 0;
  margin-bottom: -6px;
}
/* On a touch screen, the tap that counts as hovering would also press the button. */
@media (hover: hover) {
  .x6-node:hover .node-card button {
    visibility: visible;
  }
}
.x6-node foreignObject {
  overflow: visible;
}
.x6-node foreignObject body {
  min-height: 0;
  font: inherit;
}
.x6-port-body {
  fill: transparent;
  stroke: transparent;
}
</style>
