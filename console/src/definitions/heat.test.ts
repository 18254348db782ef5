import { expect, test } from 'vitest'

import type { Schemas } from '@/api/client'

import { heatHighlights, type Measure } from './heat'

function tones(measure: Measure, values: number[]) {
  const steps = values.map((value, n) => ({ node_id: `n${n}`, [measure]: value }) as Schemas['StepInsight'])
  return Object.values(heatHighlights(steps, measure)).map((highlight) => highlight?.tone)
}

test('the slowest step is the hottest, unless it took only a moment', () => {
  expect(tones('average_ms', [600_000, 3_600_000])).toEqual(['heat0', 'heat4'])
  expect(tones('average_ms', [3, 4])).toEqual(['heat0', 'heat0'])
})

test('counts are held against the highest, and a zero is not marked', () => {
  expect(tones('visits', [0, 1, 2])).toEqual(['heat2', 'heat4'])
})
