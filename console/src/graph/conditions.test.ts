import { expect, test, vi } from 'vitest'

import { parseJson } from '@/api/json'

import cases from './conditions.cases.json?raw'
import { conditionText, parseCondition, writeCondition, type Group } from './conditions'

// The server's tests parse each of these texts as the same group.
test.each(parseJson(cases) as unknown as [string, Group][])('the builder writes %s', (text, group) =>
  expect(writeCondition(group)).toBe(text),
)

test('an unfinished row never reads as a default branch', () => {
  expect(
    writeCondition({ join: 'and', negated: false, parts: [{ field: '', op: '==', value: undefined }] }).trim(),
  ).toBe('==')
})

test('conditions that are asked for together go in one call, and a refused call is not remembered', async () => {
  const trees = ['a', 'b'].map((field) => ({ field, op: '>', value: 1 }))
  const conditions = ['a > 1', 'b > 1'].map((text) => ({ text, group: null }))
  const fetch = vi
    .fn()
    .mockResolvedValueOnce(new Response('', { status: 429 }))
    .mockResolvedValueOnce(Response.json({ data: { conditions } }))
  vi.stubGlobal('fetch', fetch)
  await expect(Promise.all(trees.map(parseCondition))).rejects.toThrow()
  await Promise.all(trees.map(parseCondition))
  expect(trees.map(conditionText)).toEqual(['a > 1', 'b > 1'])
  expect(fetch).toHaveBeenCalledTimes(2)
  vi.unstubAllGlobals()
})
