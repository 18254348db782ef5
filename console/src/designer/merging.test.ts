import { expect, test } from 'vitest'

import type { JsonObject } from '@/api/json'
import { findCell, idOf, nodeAt } from '@/graph/drawing'

import type { Draft } from './draft'
import { changed, linked, moved, removed, withData, withNode } from './edits'
import { merged } from './merging'

const base: Draft = {
  name: 'Trip',
  description: '',
  category: null,
  options: { settings: { timezone: 'UTC' } },
  drawing: {
    nodes: ['a', 'b', 'c'].map((id) => ({ id, shape: 'wf-approval', x: 0, y: 0, data: { title: id } })),
    edges: [{ id: 'ab', source: 'a', target: 'b' }],
  },
}
const drawn = (drawing: Draft['drawing']) => ({ ...base, drawing })
const setting = (id: string, data: JsonObject) => drawn(changed(base.drawing, id, (cell) => withData(cell, data)))
const node = ({ draft }: { draft: Draft }, id: string) => findCell(draft.drawing.nodes, id)

test('changes to different steps and settings are all kept', () => {
  const mine = { ...setting('a', { veto: true }), options: { settings: { timezone: 'UTC', material_fields: [] } } }
  const theirs = { ...drawn(withNode(setting('b', { title: 'B' }).drawing, { id: 'd' })), name: 'Tour', options: {} }
  const result = merged(base, mine, theirs)
  expect(result.clashes).toBe(false)
  expect(result.draft).toMatchObject({ name: 'Tour' })
  expect(result.draft.options).toEqual({ settings: { material_fields: [] } })
  expect(result.draft.drawing.nodes.map((one) => one.data)).toEqual([
    { title: 'a', veto: true },
    { title: 'B' },
    { title: 'c' },
    undefined,
  ])
  expect(result.changes.map(({ kind, id, keys }) => [kind, id, ...keys].join(' '))).toEqual([
    'changed name',
    'changed b title',
    'added d',
    'changed timezone',
  ])
})

test('moving a step clashes with nothing', () => {
  const aside = drawn(moved(base.drawing, new Map([['a', { x: 50, y: 0 }]])))
  const edited = setting('a', { veto: true })
  for (const result of [merged(base, aside, edited), merged(base, edited, aside)]) {
    expect(result.clashes).toBe(false)
    expect(node(result, 'a')).toMatchObject({ x: 50, data: { veto: true } })
  }
  const deleted = merged(base, aside, drawn(removed(base.drawing, ['a'])))
  expect([deleted.clashes, node(deleted, 'a')]).toEqual([false, undefined])
})

test('two changes to one step clash unless they are the same, and the winner’s is taken whole', () => {
  const [mine, theirs] = [setting('a', { minApprovals: 2 }), setting('a', { approvalMode: 'any' })]
  expect(merged(base, mine, setting('a', { minApprovals: 2 })).clashes).toBe(false)
  expect(merged(base, mine, theirs).changes).toMatchObject([{ id: 'a', keys: ['approvalMode'], clashes: true }])
  expect(merged(base, mine, theirs, 'mine').draft).toEqual(mine)
  expect(merged(base, mine, theirs, 'theirs').draft).toEqual(theirs)
})

test('a step that one side deleted and the other still uses is kept or dropped with its connections', () => {
  const deleted = drawn(removed(base.drawing, ['b']))
  for (const used of [setting('b', { veto: true }), drawn(linked(base.drawing, { source: 'b', target: 'c' }))]) {
    for (const [mine, theirs] of [
      [used, deleted],
      [deleted, used],
    ] as const) {
      for (const winner of ['mine', 'theirs'] as const) {
        const { draft, clashes } = merged(base, mine, theirs, winner)
        const cells = ({ drawing }: Draft) =>
          [...drawing.nodes.map(idOf), ...drawing.edges.map((edge) => `to ${nodeAt(edge, 'target')}`)].sort()
        expect([clashes, cells(draft)]).toEqual([true, cells({ mine, theirs }[winner])])
      }
    }
  }
})
