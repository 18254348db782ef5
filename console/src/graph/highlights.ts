import { idOf, nodeAt, type Drawing } from './drawing'

export const TONES = {
  current: '#245bdb',
  passed: '#1a7f37',
  error: '#cf222e',
  warning: '#a35200',
  added: '#1a7f37',
  changed: '#a35200',
  removed: '#cf222e',
  heat0: '#3d6b8c',
  heat1: '#5b7a1e',
  heat2: '#8f6b00',
  heat3: '#c2410c',
  heat4: '#b3122b',
}
export type Tone = keyof typeof TONES

export interface Highlight {
  tone: Tone
  /** A few words on the node, so that colour is not the only sign. */
  label?: string
}

/** By node or edge id. */
export type Highlights = Record<string, Highlight | undefined>

/** Highlights a run's nodes, and the edges that lead from one of them to a later one. */
export function routeHighlights(drawing: Drawing, route: string[], tone: Tone): Highlights {
  const walked = drawing.edges.filter((edge) => {
    const left = route.indexOf(nodeAt(edge, 'source'))
    return left >= 0 && route.indexOf(nodeAt(edge, 'target'), left + 1) > 0
  })
  // Of the edges out of a node that chooses, only the one to the earliest of their targets was taken.
  const forks = new Set(drawing.nodes.filter((node) => node.shape === 'wf-parallel').map(idOf))
  const taken = route.flatMap((id, step) => {
    const options = walked.filter((edge) => nodeAt(edge, 'source') === id)
    const next = route.slice(step + 1).find((later) => options.some((edge) => nodeAt(edge, 'target') === later))
    return forks.has(id) ? options : options.filter((edge) => nodeAt(edge, 'target') === next).slice(0, 1)
  })
  return Object.fromEntries([...route, ...taken.map(idOf)].map((id) => [id, { tone }]))
}
