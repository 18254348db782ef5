import type { Schemas } from '@/api/client'
import type { Highlights, Tone } from '@/graph/highlights'
import { formatDuration } from '@/shared/format'

export const MEASURES = [
  'average_ms',
  'median_ms',
  'p90_ms',
  'longest_ms',
  'on_time_percent',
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
  value === null
    ? '–'
    : measure.endsWith('_ms')
      ? formatDuration(value)
      : `${value}${measure.endsWith('_percent') ? '%' : ''}`

/** Each step's share of the highest value, in fifths. The scale of times is at least a minute long. */
export function heatHighlights(steps: Schemas['StepInsight'][], measure: Measure): Highlights {
  // The share on time is hottest where it is lowest.
  const heat = ({ [measure]: value }: Schemas['StepInsight']) =>
    value === null ? 0 : measure === 'on_time_percent' ? 101 - value : value
  const highest = Math.max(
    measure.endsWith('_ms') ? 60_000 : measure === 'on_time_percent' ? 101 : 0,
    ...steps.map(heat),
  )
  return Object.fromEntries(
    steps.flatMap((step) => {
      const tone = HEAT[Math.ceil((heat(step) / highest) * HEAT.length) - 1]
      return tone ? [[step.node_id, { tone, label: shown(measure, step[measure]) }]] : []
    }),
  )
}
