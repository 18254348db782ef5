/** Runs the publish checks while the graph is drawn. */
import { useTimeoutFn } from '@vueuse/core'
import { computed, ref, shallowRef, watch } from 'vue'

import { api, type Schemas } from '@/api/client'
import { stringifyJson } from '@/api/json'
import type { Highlights } from '@/graph/highlights'

import { specificationOf, type Draft } from './draft'
import { headlineOf } from './problemText'
import type { Studio } from './studio'

const PAUSE_MS = 350

export interface Finding extends Omit<Schemas['Problem'], 'sample'> {
  sample?: unknown
  severity: 'error' | 'warning'
}

/** What the checks read. Moving a node changes none of it. */
export const meaningOf = ({ options, drawing }: Draft) =>
  stringifyJson([
    options,
    [...drawing.nodes, ...drawing.edges].map((cell) => [cell.id, cell.data, cell.source, cell.target]),
  ])

export function highlightsOf(finding: Finding): Highlights {
  const ids = [finding.node_id, finding.edge_id].filter((id) => typeof id === 'string')
  return Object.fromEntries(ids.map((id) => [id, { tone: finding.severity, label: headlineOf(finding) }]))
}

export function useChecking({ effective, design }: Studio) {
  const findings = shallowRef<Finding[]>([])
  const failure = shallowRef<unknown>()
  const pending = ref(true)
  let turn = 0

  async function check() {
    soon.stop()
    const mine = ++turn
    pending.value = true
    const body = { specification: specificationOf(effective.value), definition: design.value.id }
    try {
      const { problems, warnings } = await api.post('/v1/validate', { body })
      if (mine !== turn) return
      failure.value = undefined
      findings.value = [
        ...problems.map((problem) => ({ ...problem, severity: 'error' as const })),
        ...warnings.map((problem) => ({ ...problem, severity: 'warning' as const })),
      ]
    } catch (error) {
      if (mine !== turn) return
      failure.value = error
      findings.value = []
    }
    pending.value = false
  }

  const soon = useTimeoutFn(check, PAUSE_MS, { immediate: false })
  watch(
    () => meaningOf(effective.value),
    () => {
      turn++
      pending.value = true
      soon.start()
    },
  )
  void check()

  const highlights = computed<Highlights>(() =>
    Object.fromEntries(
      // The first finding on a cell is the one shown, and errors come first.
      findings.value.toReversed().flatMap((finding) => Object.entries(highlightsOf(finding))),
    ),
  )
  const errors = computed(() => findings.value.filter((finding) => finding.severity === 'error').length)
  return { findings, failure, pending, highlights, errors, check }
}

export type Checking = ReturnType<typeof useChecking>
