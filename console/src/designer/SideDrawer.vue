<script setup lang="ts">
/** The settings of the selected cell or of the process, or the preview. The canvas stays usable beside it. */
import { CloseOutlined, DeleteOutlined } from '@ant-design/icons-vue'
import { computed, useTemplateRef, watch } from 'vue'

import { findCell } from '@/graph/drawing'
import { t as graphText } from '@/graph/messages'
import { isRemovable } from '@/graph/projection'
import { shapeOf } from '@/graph/shapes'
import IconButton from '@/shared/IconButton.vue'
import { common } from '@/shared/messages'

import { removed } from './edits'
import { t } from './messages'
import PreviewPanel from './PreviewPanel.vue'
import EdgeEditor from './settings/EdgeEditor.vue'
import NodeEditor from './settings/NodeEditor.vue'
import ProcessEditor from './settings/ProcessEditor.vue'
import { useStudio } from './studio'

// A published version's settings cannot be changed, but are there to be read.
const LEGIBLE = { token: { colorTextDisabled: '#454b54' } }

defineProps<{ hasProblems: boolean }>()
const { drawing, draw, editable, panel, selection, openedByKey } = useStudio()

const id = computed(() => (panel.value === 'cell' && selection.value.length === 1 ? (selection.value[0] ?? '') : ''))
const node = computed(() => (id.value ? findCell(drawing.value.nodes, id.value) : undefined))
const edge = computed(() => (id.value ? findCell(drawing.value.edges, id.value) : undefined))
const title = computed(() => {
  if (panel.value && panel.value !== 'cell') return t(panel.value)
  return node.value ? graphText(shapeOf(node.value)) : edge.value && t('edge')
})
const removable = computed(() => editable.value && (node.value ? isRemovable(node.value, drawing.value) : edge.value))

const body = useTemplateRef('body')
let opener: Element | null = null
watch(
  openedByKey,
  () => {
    opener = document.activeElement
    body.value?.focus()
  },
  { flush: 'post' },
)

function close() {
  panel.value = undefined
  if (opener instanceof HTMLElement) opener.focus()
  opener = null
}
</script>

<template>
  <aside v-if="title" :aria-label="title">
    <header class="row">
      <h2 class="grow">{{ title }}</h2>
      <IconButton
        v-if="removable"
        :icon="DeleteOutlined"
        :label="common('delete')"
        @click="draw(removed(drawing, [id]))"
      />
      <IconButton :icon="CloseOutlined" :label="common('close')" @click="close" />
    </header>
    <div :key="`${panel}:${id}`" ref="body" tabindex="-1" class="body stack">
      <PreviewPanel v-if="panel === 'preview'" :blocked="hasProblems" />
      <a-config-provider v-else :component-disabled="!editable" :theme="editable ? undefined : LEGIBLE">
        <NodeEditor v-if="node" :node="node" />
        <EdgeEditor v-else-if="edge" :edge="edge" />
        <ProcessEditor v-else />
      </a-config-provider>
    </div>
  </aside>
</template>

<style scoped>
aside {
  display: flex;
  flex: none;
  flex-direction: column;
  width: 388px;
  background: #fff;
  border-left: 1px solid var(--line);
}
header {
  gap: 0;
  padding: 8px 8px 8px 16px;
  border-bottom: 1px solid var(--line);
}
h2 {
  margin: 0;
  font-size: 15px;
  font-weight: 600;
}
.body {
  gap: 14px;
  padding: 16px 16px 40px;
  overflow-y: auto;
  outline: none;
}
.body > :deep(*) {
  flex: none;
}
@media (max-width: 767px) {
  aside {
    width: auto;
    height: 62%;
    border-top: 1px solid var(--line);
  }
}
</style>
