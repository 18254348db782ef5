<script setup lang="ts">
/** A version or a draft on the canvas, with what differs from another version highlighted. */
import { computed, useTemplateRef } from 'vue'

import { api, type Schemas } from '@/api/client'
import { listOf, objectOf, stringifyJson, textOf, type JsonObject } from '@/api/json'
import { t as settingText } from '@/designer/settings/messages'
import { findCell, idOf, nodeAt, readDrawing, type Cell, type Drawing } from '@/graph/drawing'
import GraphViewer from '@/graph/GraphViewer.vue'
import { laidOut } from '@/graph/layout'
import { TONES, type Highlights } from '@/graph/highlights'
import { titleOf } from '@/graph/shapes'
import { describeSpan } from '@/graph/spans'
import { describeRule } from '@/graph/summaries'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

import { t } from './messages'
import { loadDrawing } from './versions'

type Change = Schemas['VersionChange']

const RULE_KEYS = ['assigneeRule', 'assigneeRules', 'recipients', 'escalateTo', 'eligible', 'separation.exclude']

/** `newer` is a version's name, or a draft's specification. */
const props = defineProps<{ definitionId: string; newer: string | JsonObject; older?: string; height?: number }>()
const viewer = useTemplateRef('viewer')

/** The newer graph with what was removed put back. Removed nodes need room, so then it is laid out afresh. */
function overlay(now: Drawing, before: Drawing): Drawing {
  const gone = (old: Cell[], current: Cell[]) => old.filter((cell) => !findCell(current, idOf(cell)))
  const both = {
    nodes: [...now.nodes, ...gone(before.nodes, now.nodes)],
    edges: [...now.edges, ...gone(before.edges, now.edges)],
  }
  return both.nodes.length > now.nodes.length ? laidOut(both) : both
}

const view = useLoad(
  async () => {
    const { definitionId, newer, older } = props
    const [route, path] = ['/v1/workflow-definitions/{definition_id}/diff', { definition_id: definitionId }] as const
    const now =
      typeof newer === 'string' ? await loadDrawing(definitionId, newer) : readDrawing(objectOf(newer.body).graph)
    if (!older) return { drawing: now, diff: undefined }
    const [before, diff] = await Promise.all([
      loadDrawing(definitionId, older),
      typeof newer === 'string'
        ? api.get(route, { path, query: { from: older, to: newer } })
        : api.post(route, { path, body: { from: older, specification: newer } }),
    ])
    return { drawing: overlay(now, before), diff }
  },
  () => stringifyJson([props.newer, props.older]),
)

const toneOf = (change: Change) => (change.field ? 'changed' : change.kind)
const highlights = computed<Highlights>(() => {
  const onCells = view.data?.diff?.behaviour.filter(({ target }) => target === 'node' || target === 'edge') ?? []
  return Object.fromEntries(
    onCells.map((change) => [change.id, { tone: toneOf(change), label: t(`change.${toneOf(change)}`) }]),
  )
})

function nodeTitle(id: string) {
  const node = findCell(view.data?.drawing.nodes ?? [], id)
  return node ? titleOf(node) : id
}

function subjectOf({ target, id }: Change) {
  if (target === 'setting' || target === 'form') return t(`target.${target}`, { name: id })
  const edge = findCell(view.data?.drawing.edges ?? [], id ?? '')
  return edge ? `${nodeTitle(nodeAt(edge, 'source'))} → ${nodeTitle(nodeAt(edge, 'target'))}` : nodeTitle(id ?? '')
}

function detailOf({ field, before, after }: Change) {
  const key = field?.replace(/^(data|settings)\./, '') ?? ''
  const shown = (value: unknown): string => {
    if (key === 'material_fields' && !listOf(value).length) return settingText(`${key}.${value ? 'none' : 'all'}`)
    if (Array.isArray(value)) return value.map(shown).join(', ')
    if (key === 'deadlines' && value) {
      const { after, action, to } = objectOf(value)
      const what = settingText.or(`timeoutAction.${textOf(action)}`, textOf(action))
      return `${describeSpan(after)}: ${what} ${to ? describeRule(textOf(to)) : ''}`.trim()
    }
    if (typeof value !== 'string') return value === null ? '–' : stringifyJson(value)
    return RULE_KEYS.includes(key) ? describeRule(value) : settingText.or(`${key}.${value}`, nodeTitle(value))
  }
  return key && `${settingText.or(key, key)}: ${shown(before)} → ${shown(after)}`
}
</script>

<template>
  <LoadState :of="view">
    <GraphViewer ref="viewer" :graph="view.data?.drawing" :highlights="highlights" :height="height ?? 520" />
    <section v-if="view.data?.diff" class="stack" :aria-label="t('behaviour')">
      <h2 class="subheading">{{ t('behaviour') }}</h2>
      <span v-if="!view.data.diff.behaviour.length">{{ t('sameBehaviour') }}</span>
      <ul class="rows">
        <li
          v-for="(change, index) in view.data.diff.behaviour"
          :key="index"
          style="overflow-wrap: anywhere"
          @mouseenter="viewer?.reveal(change.id ?? '')"
        >
          <a-tag :color="TONES[toneOf(change)]">{{ t(`change.${toneOf(change)}`) }}</a-tag>
          <strong>{{ subjectOf(change) }}</strong>
          <div class="muted">{{ detailOf(change) }}</div>
        </li>
      </ul>
      <span v-if="view.data.diff.layout.length" class="muted">{{
        t('layoutChanges', { n: view.data.diff.layout.length })
      }}</span>
    </section>
  </LoadState>
</template>
