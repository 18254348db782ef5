import type { Highlights } from '@/graph/highlights'

import { t as desk } from '../messages'
import type { InstanceDetail, HistoryEvent } from './instanceDetail'
import { t } from './messages'

/** The edges by which each step was left, without the steps that going back has undone. */
function edgesTaken(events: HistoryEvent[]): Map<string, string[]> {
  let route: [node: string, edges: string[]][] = []
  for (const { type, node_id, edges } of events) {
    if (type === 'node.left' && node_id) route.push([node_id, edges ?? []])
    const undoneFrom = type === 'instance.returned' ? route.findLastIndex(([node]) => node === node_id) : -1
    if (undoneFrom >= 0) route = route.slice(0, undoneFrom)
  }
  return new Map(route)
}

/** Where the request has been, and where it stands. */
export function highlightsOf({ request, progress, events }: InstanceDetail): Highlights {
  const left = edgesTaken(events)
  const highlights: Highlights = Object.fromEntries([...left].flat(2).map((id) => [id, { tone: 'passed' }]))
  for (const { node_id, state } of new Map(progress.steps.map((step) => [step.node_id, step])).values()) {
    if (state === 'active') highlights[node_id] = { tone: 'current', label: t('here') }
    if (state === 'rejected' && (left.has(node_id) || request.status === 'rejected')) {
      highlights[node_id] = { tone: 'error', label: desk('state.rejected') }
    }
  }
  const last = progress.steps.at(-1)
  if (last && request.status !== 'running') {
    const tone = ({ approved: 'passed', cancelled: 'warning', rejected: 'error', failed: 'error' } as const)[
      request.status
    ]
    highlights[last.node_id] = { tone, label: desk(`state.${request.status}`) }
  }
  for (const { node_id } of request.incidents) highlights[node_id] = { tone: 'warning', label: desk('state.incident') }
  return highlights
}
