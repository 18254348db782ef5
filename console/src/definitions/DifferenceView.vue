<script setup lang="ts">
/** Differences in words, and on the graph if there is one. */
import { computed, useTemplateRef } from 'vue'

import type { Schemas } from '@/api/client'
import { listOf, objectOf, stringifyJson, textOf } from '@/api/json'
import { t as settingText } from '@/designer/settings/messages'
import { findCell, idOf, nodeAt, type Cell, type Drawing } from '@/graph/drawing'
import GraphViewer from '@/graph/GraphViewer.vue'
import { laidOut } from '@/graph/layout'
import { TONES, type Highlights } from '@/graph/highlights'
import { titleOf } from '@/graph/shapes'
import { describeSpan } from '@/graph/spans'
import { describeRule } from '@/graph/summaries'

import { t } from './messages'

type Change = Schemas['VersionChange']

const RULE_KEYS = ['assigneeRule', 'assigneeRules', 'recipients', 'escalateTo', 'eligible', 'separation.exclude']

const props = defineProps<{ changes: Change[]; before?: Drawing; after?: Drawing; height: number }>()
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

const NOTHING: Drawing = { nodes: [], edges: [] }
const drawing = computed(() => overlay(props.after ?? NOTHING, props.before ?? NOTHING))

const toneOf = (change: Change) => (change.field ? 'changed' : change.kind)
const highlights = computed<Highlights>(() => {
  const onCells = props.changes.filter(({ target }) => target === 'node' || target === 'edge')
  return Object.fromEntries(
    onCells.map((change) => [change.id, { tone: toneOf(change), label: t(`change.${toneOf(change)}`) }]),
  )
})

function nodeTitle(id: string) {
  const node = findCell(drawing.value.nodes, id)
  return node ? titleOf(node) : id
}

function subjectOf({ target, id }: Change) {
  if (target === 'setting' && !props.after) return ''
  if (target === 'setting' || target === 'form') return t(`target.${target}`, { name: id })
  const edge = findCell(drawing.value.edges, id ?? '')
  return edge ? `${nodeTitle(nodeAt(edge, 'source'))} → ${nodeTitle(nodeAt(edge, 'target'))}` : nodeTitle(id ?? '')
}

function detailOf({ field, before, after }: Change): string {
  // A new step or edge is shown with its settings, since they are what a reviewer has to judge.
  if (!field) {
    const settings = Object.entries(objectOf(objectOf(after).data)).filter(([key]) => key !== 'title')
    return settings.map(([key, value]) => settingOf(key, value)).join('; ')
  }
  const key = field.replace(/^(data|settings)\./, '')
  return `${settingText.or(key, key)}: ${shownAs(key, before)} → ${shownAs(key, after)}`
}

const settingOf = (key: string, value: unknown) => `${settingText.or(key, key)}: ${shownAs(key, value)}`

function shownAs(key: string, stated: unknown) {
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
  return shown(stated)
}
</script>

<template>
  <GraphViewer v-if="after" ref="viewer" :graph="drawing" :highlights="highlights" :height="height" />
  <section class="stack" :aria-label="t('behaviour')">
    <h2 class="subheading">{{ t('behaviour') }}</h2>
    <span v-if="!changes.length">{{ t('sameBehaviour') }}</span>
    <ul class="rows">
      <li
        v-for="(change, index) in changes"
        :key="index"
        style="overflow-wrap: anywhere"
        @mouseenter="viewer?.reveal(change.id ?? '')"
      >
        <a-tag :color="TONES[toneOf(change)]">{{ t(`change.${toneOf(change)}`) }}</a-tag>
        <strong>{{ subjectOf(change) }}</strong>
        <div class="muted">{{ detailOf(change) }}</div>
      </li>
    </ul>
    <slot />
  </section>
</template>
