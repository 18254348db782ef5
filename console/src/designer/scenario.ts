/** A preview as a scenario file, for a project's `tests/`. Values are written as JSON, which YAML reads too. */
import type { Schemas } from '@/api/client'
import { stringifyJson, type Json } from '@/api/json'
import { findCell, type Drawing } from '@/graph/drawing'

interface Start {
  starter?: string
  input: Json
  assignees: Record<string, string[]>
}

export function scenarioOf(process: string, start: Start, preview: Schemas['Preview'], drawing: Drawing): string {
  const asks = (step: Schemas['Preview']['steps'][number]) =>
    step.assignees.length && findCell(drawing.nodes, step.node_id)?.shape === 'wf-approval'
  const asked = Object.fromEntries(preview.steps.filter(asks).map((step) => [step.node_id, step.assignees]))
  const status = ['approved', 'rejected'].includes(preview.status) ? preview.status : undefined
  const stated = Object.entries({ name: 'As previewed', ...start }).filter(([, value]) => value !== undefined)
  return [
    `process: ${stringifyJson(process)}`,
    'scenarios:',
    ...stated.map(([key, value], index) => `  ${index ? ' ' : '-'} ${key}: ${stringifyJson(value)}`),
    '    steps:',
    '      - finish: approve',
    `      - expect: ${stringifyJson({ status, asked })}`,
    '',
  ].join('\n')
}
