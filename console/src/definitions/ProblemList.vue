<script setup lang="ts">
/** Each warning or problem of a publish check in full, with the step that it is about. */
import type { Schemas } from '@/api/client'
import { findCell, nodeAt, type Drawing } from '@/graph/drawing'
import { titleOf } from '@/graph/shapes'
import { describe, type Names } from '@/wording/describe'

import { t } from './messages'

type Problem = Omit<Schemas['Problem'], 'sample'>

const { drawing } = defineProps<{ problems: Problem[]; drawing?: Drawing; blocking?: boolean }>()

function step(id: string) {
  const node = findCell(drawing?.nodes ?? [], id)
  return node && titleOf(node)
}

function edge(id: string) {
  const cell = findCell(drawing?.edges ?? [], id)
  return cell && `${step(nodeAt(cell, 'source'))} → ${step(nodeAt(cell, 'target'))}`
}

const names: Names = { step, edge }
const placeOf = ({ node_id, edge_id }: Problem) => edge(edge_id ?? '') ?? step(node_id ?? '')
</script>

<template>
  <a-alert
    v-if="problems.length"
    :type="blocking ? 'error' : 'warning'"
    :message="t(blocking ? 'hasProblems' : 'hasWarnings')"
  >
    <template #description>
      <ul class="bullets">
        <li v-for="(problem, index) in problems" :key="index">
          <strong v-if="placeOf(problem)">{{ placeOf(problem) }} · </strong>{{ describe(problem, names) }}
        </li>
      </ul>
    </template>
  </a-alert>
</template>
