import type { Schemas } from '@/api/client'
import type { Highlights, Tone } from '@/graph/highlights'
import { formatDuration } from '@/shared/format'

export const MEASURES = [
  'average_ms',
  'median_ms',
  'p90_ms',
  'longest_ms',
  'visits',
  'rejected',
  'returned',
  'waiting',
  'longest_wait_ms',
  'incidents',
] as const
export type Measure = (typeof MEASURES)[number]
export const HEAT: Tone[] = ['heat0', 'heat1', 'heat2', 'heat3', 'heat4']

export const shown = (measure: Measure, value: number | null) =>
  value === null ? '–' : measure.endsWith('_ms') ? formatDuration(value) : String(value)

/** Each step's share of the highest value, in fifths. The scale of times is at least a minute long. */
export function heatHighlights(steps: Schemas['StepInsight'][], measure: Measure): Highlights {
  const highest = Math.max(measure.endsWith('_ms') ? 60_000 : 0, ...steps.map((step) => step[measure] ?? 0))
  return Object.fromEntries(
    steps.flatMap((step) => {
      const tone = HEAT[Math.ceil(((step[measure] ?? 0) / highest) * HEAT.length) - 1]
      return tone ? [[step.node_id, { tone, label: shown(measure, step[measure]) }]] : []
    }),
  )
}
