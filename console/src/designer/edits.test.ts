import { expect, test } from 'vitest'

import type { JsonObject } from '@/api/json'
import { boxOf, dataOf, idOf, nodeAt, type Drawing } from '@/graph/drawing'
import { laidOut } from '@/graph/layout'
import { routeHighlights } from '@/graph/highlights'

import { canLink, duplicate, excerpt, linked, relinked, removed, spliced } from './edits'

/** Each node is named for its shape, and may have a digit after that. */
function graph(...links: [string, string, JsonObject?][]): Drawing {
  const ids = [...new Set(links.flatMap(([source, target]) => [source, target]))]
  return {
    nodes: ids.map((id, row) => ({ id, shape: `wf-${id.replace(/\d/, '')}`, x: 0, y: 100 * row })),
    edges: links.map(([source, target, data]) => ({ id: `${source}-${target}`, source, target, data })),
  }
}
const line = graph(['start', 'approval'], ['approval', 'end'])
const ends = ({ edges }: Drawing) => edges.map((edge) => `${nodeAt(edge, 'source')}-${nodeAt(edge, 'target')}`)

test('an approval gets a second edge for rejection, and no third', () => {
  const twice = linked(line, { source: 'approval', target: 'start' })
  expect(dataOf(twice.edges.at(-1))).toEqual({ edgeType: 2 })
  expect(canLink(twice, { source: 'approval', target: 'end' })).toBe(false)
})

test('the start and the last end cannot be deleted', () => {
  const twoEnds = graph(['start', 'condition'], ['condition', 'end1'], ['condition', 'end2'])
  expect(removed(twoEnds, twoEnds.nodes.map(idOf)).nodes.map(idOf)).toEqual(['start', 'end2'])
})

test('an edge that is moved off a gateway loses its condition', () => {
  const drawing = graph(
    ['timer', 'condition'],
    ['condition', 'end', { condition: 'a > 1', order: 1, 'x-note': 'kept' }],
  )
  const moved = relinked(drawing, 'condition-end', { source: 'timer', target: 'end' })
  expect(dataOf(moved.edges[1])).toEqual({ 'x-note': 'kept' })
})

test('a step put into an edge makes room for itself', () => {
  const result = spliced(line, line.edges[0] ?? {}, { id: 'cc', shape: 'wf-cc' })
  expect(ends(result)).toEqual(['start-cc', 'approval-end', 'cc-approval'])
  expect(result.nodes.toSorted((a, b) => boxOf(a).y - boxOf(b).y).map(idOf)).toEqual(['start', 'cc', 'approval', 'end'])
})

test('a pasted step returns to the copy of its target', () => {
  const drawing = graph(['start', 'approval1'], ['approval1', 'approval2'])
  drawing.nodes[2] = { ...drawing.nodes[2], data: { rejectPolicy: 'return:approval1' } }
  const copy = duplicate(excerpt(drawing, drawing.nodes.map(idOf)))
  const [first, second] = copy.nodes.map(idOf)
  expect(ends(copy)).toEqual([`${first}-${second}`])
  expect(dataOf(copy.nodes[1]).rejectPolicy).toBe(`return:${first}`)
})

test('the layout runs down from the start, through a loop and past a loose edge', () => {
  const looped = graph(['approval', 'start'], ['start', 'approval'], ['approval', 'end'])
  const result = laidOut({ ...looped, edges: [...looped.edges, { id: 'loose', source: 'end' }] })
  expect(result.nodes.toSorted((a, b) => boxOf(a).y - boxOf(b).y).map(idOf)).toEqual(['start', 'approval', 'end'])
  expect(result.edges.at(-1)).toEqual({ id: 'loose', source: 'end' })
})

test('a played run does not light the branch that bypasses its steps', () => {
  const drawing = graph(['condition', 'end'], ['condition', 'approval'], ['approval', 'end'])
  const highlights = routeHighlights(drawing, ['condition', 'approval', 'end'], 'passed')
  expect(drawing.edges.map(idOf).filter((id) => highlights[id])).toEqual(['condition-approval', 'approval-end'])
})
