<script setup lang="ts">
/** Where each of `nodes` continues in another version. A step that the map leaves out continues under its own id. */
import { findCell, idOf, type Cell } from '@/graph/drawing'
import { titleOf } from '@/graph/shapes'
import FieldRow from '@/shared/FieldRow.vue'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { t } from './messages'
import { loadDrawing } from './versions'

const props = defineProps<{ nodes: Cell[]; definition: string; version: string }>()
const nodeMap = defineModel<Record<string, string>>({ required: true })

const target = useLoad(
  () => loadDrawing(props.definition, props.version),
  () => props.version,
)
const alike = (node: Cell) => target.data?.nodes.filter((one) => one.shape === node.shape) ?? []
const counterpart = (node: Cell) => nodeMap.value[idOf(node)] ?? (findCell(alike(node), idOf(node)) && idOf(node))
</script>

<template>
  <FieldRow :label="t('nodeMap')" group>
    <LoadState :of="target">
      <div v-for="node in nodes" :key="idOf(node)" class="row">
        <span class="grow ellipsis">{{ titleOf(node) }}</span>
        <span class="muted" aria-hidden="true">→</span>
        <a-select
          class="grow"
          :value="counterpart(node)"
          :status="counterpart(node) ? undefined : 'warning'"
          :placeholder="t('noCounterpart')"
          :aria-label="titleOf(node)"
          :options="alike(node).map((one) => ({ value: idOf(one), label: titleOf(one) }))"
          @change="nodeMap = { ...nodeMap, [idOf(node)]: String($event) }"
        />
      </div>
    </LoadState>
  </FieldRow>
</template>
