import { expect, test } from 'vitest'

import type { Json, JsonObject } from '@/api/json'
import { dataOf, findCell, idOf, type Drawing } from '@/graph/drawing'

import { branchesOf, withCondition } from './branches'
import { pruned } from './pruning'
import { withSetting } from './settings/table'

const step = (data: JsonObject): Drawing => ({ nodes: [{ id: 'A', shape: 'wf-approval', data }], edges: [] })

function saved(stored: JsonObject, ...edits: [string, Json | undefined][]) {
  const data = edits.reduce((now, [key, value]) => withSetting('wf-approval', now, key, value), stored)
  return dataOf(pruned(step(data), step(stored)).nodes[0])
}

const ESCALATING = { timeoutMinutes: 60, timeoutAction: 'escalate', escalateTo: 'post:cfo' }

test('retyping a time limit keeps its escalation, and removing it for good does not', () => {
  const retyped = saved(ESCALATING, ['timeoutMinutes', undefined], ['timeoutMinutes', 120])
  expect(retyped).toEqual({ ...ESCALATING, timeoutMinutes: 120 })
  expect(saved(ESCALATING, ['timeoutMinutes', undefined])).toEqual({})
})

test('actions that a mode makes pointless go with it, and come back with it', () => {
  const data = { actions: ['approve', 'claim', 'release'] }
  expect(saved(data, ['approvalMode', 'any'])).toEqual({ approvalMode: 'any', actions: ['approve'] })
  expect(saved(data, ['approvalMode', 'any'], ['approvalMode', 'single'])).toEqual(data)
})

test('a key that only an idle key kept in effect goes too', () => {
  const data = { actions: ['approve'], timeoutMinutes: 5, timeoutAction: 'reject', onRejected: 'tell' }
  expect(saved(data, ['timeoutMinutes', undefined])).toEqual({ actions: ['approve'] })
})

test('what an import brought stays for the checks to name', () => {
  const data = { colour: 'red', minApprovals: 2 }
  expect(saved(data, ['title', 'Check'])).toEqual({ ...data, title: 'Check' })
})

test('on a chain of leaders either mode is written, since the default depends on the rule', () => {
  const chain = { assigneeRules: ['starter-leaders:3'] }
  for (const approvalMode of ['single', 'sequential'])
    expect(saved(chain, ['approvalMode', approvalMode])).toEqual({ ...chain, approvalMode })
  expect(saved({ ...chain, actions: ['approve', 'claim'] }, ['veto', false], ['onEnter', 'x']).actions).toEqual([
    'approve',
  ])
})

function branches(stored: JsonObject[], ...edits: [string, string | undefined][]) {
  const edges = stored.map((data, index) => ({ id: 'abc'[index], source: 'if', target: 'end', data }))
  const first: Drawing = { nodes: [{ id: 'if', shape: 'wf-condition' }], edges }
  const edited = edits.reduce((now, [id, text]) => withCondition(now, findCell(now.edges, id) ?? {}, text), first)
  return branchesOf(pruned(edited, first), 'if').map((edge) => `${idOf(edge)}${dataOf(edge).order ?? ''}`)
}

test('a branch keeps its place while its condition is entered again', () => {
  const stored = [{ condition: 'x > 9', order: 1 }, { condition: 'x > 1', order: 2 }, {}]
  expect(branches(stored, ['a', undefined], ['a', 'x > 8'])).toEqual(['a1', 'b2', 'c'])
  expect(branches(stored, ['a', undefined], ['c', 'x < 0'])).toEqual(['b2', 'c3', 'a'])
})

test('a new condition is tried before a default branch that had a number', () => {
  expect(branches([{ condition: 'true', order: 1 }, {}], ['b', 'x > 1'])).toEqual(['b2', 'a'])
})
