<script setup lang="ts">
/** A version or a draft on the canvas, with what differs from another version highlighted. */
import { api } from '@/api/client'
import { objectOf, stringifyJson, type JsonObject } from '@/api/json'
import { readDrawing } from '@/graph/drawing'
import GraphViewer from '@/graph/GraphViewer.vue'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

import DifferenceView from './DifferenceView.vue'
import { t } from './messages'
import { loadDrawing } from './versions'

/** `newer` is a version's name, or a draft's specification. */
const props = defineProps<{ definitionId: string; newer: string | JsonObject; older?: string; height?: number }>()

const view = useLoad(
  async () => {
    const { definitionId, newer, older } = props
    const [route, path] = ['/v1/workflow-definitions/{definition_id}/diff', { definition_id: definitionId }] as const
    const now =
      typeof newer === 'string' ? await loadDrawing(definitionId, newer) : readDrawing(objectOf(newer.body).graph)
    if (!older) return { now, before: undefined, diff: undefined }
    const [before, diff] = await Promise.all([
      loadDrawing(definitionId, older),
      typeof newer === 'string'
        ? api.get(route, { path, query: { from: older, to: newer } })
        : api.post(route, { path, body: { from: older, specification: newer } }),
    ])
    return { now, before, diff }
  },
  () => stringifyJson([props.newer, props.older]),
)
</script>

<template>
  <LoadState :of="view">
    <DifferenceView
      v-if="view.data?.diff"
      :changes="view.data.diff.behaviour"
      :before="view.data.before"
      :after="view.data.now"
      :height="height ?? 520"
    >
      <span v-if="view.data.diff.layout.length" class="muted">{{
        t('layoutChanges', { n: view.data.diff.layout.length })
      }}</span>
    </DifferenceView>
    <GraphViewer v-else :graph="view.data?.now" :height="height ?? 520" />
  </LoadState>
</template>
