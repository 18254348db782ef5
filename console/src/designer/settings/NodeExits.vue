<script setup lang="ts">
/** A node's ways out, so that it can be connected with no pointer, and a gateway's branches be put in order. */
import { ArrowUpOutlined } from '@ant-design/icons-vue'
import { computed } from 'vue'

import { idOf, isGateway, nodeAt, type Cell } from '@/graph/drawing'
import { captionOf } from '@/graph/summaries'
import FieldRow from '@/shared/FieldRow.vue'
import IconButton from '@/shared/IconButton.vue'

import { branchesOf, isOtherwise, ordered } from '../branches'
import { t as controlText } from '../controls/messages'
import { canLink, hasExitLeft, linked } from '../edits'
import { t } from '../messages'
import { useStudio } from '../studio'

const props = defineProps<{ node: Cell }>()
const { drawing, draw, editable, effective, inspect, titleOf, nodeOptions } = useStudio()

const source = computed(() => idOf(props.node))
const exits = computed(() => branchesOf(effective.value.drawing, source.value))
const targets = computed(() =>
  nodeOptions().filter(({ value }) => canLink(drawing.value, { source: source.value, target: value })),
)

function raise(index: number) {
  const swapped = exits.value.slice(index - 1, index + 1).reverse()
  draw(ordered(drawing.value, exits.value.toSpliced(index - 1, 2, ...swapped)))
}
</script>

<template>
  <FieldRow v-slot="{ id }" :label="t(isGateway(node) ? 'branches' : 'nextSteps')">
    <div v-for="(edge, index) in exits" :key="idOf(edge)" class="row">
      <button type="button" class="exit grow" @click="inspect(idOf(edge))">
        <div class="ellipsis">→ {{ titleOf(nodeAt(edge, 'target')) }}</div>
        <div class="muted ellipsis">{{ captionOf(edge, node) }}</div>
      </button>
      <IconButton
        v-if="index && !isOtherwise(edge)"
        :icon="ArrowUpOutlined"
        :label="controlText('moveUp')"
        @click="raise(index)"
      />
    </div>
    <a-select
      v-if="editable && hasExitLeft(drawing, node)"
      :id="id"
      show-search
      option-filter-prop="label"
      :value="null as never"
      :options="targets"
      :placeholder="t('connectTo')"
      @change="draw(linked(drawing, { source, target: String($event) }))"
    />
  </FieldRow>
</template>

<style scoped>
.exit {
  padding: 5px 11px;
  text-align: left;
  cursor: pointer;
  background: var(--ground);
  border: 0;
  border-radius: 6px;
}
.exit:hover {
  background: var(--primary-soft);
}
</style>
