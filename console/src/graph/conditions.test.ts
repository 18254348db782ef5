import { expect, test } from 'vitest'

import { conditionText, readCondition, writeCondition } from './conditions'

const throughBuilder = (text: string) => {
  const group = readCondition(text)
  return group && writeCondition(group)
}

test.each([
  'amount > 5000.000000000000000000001',
  'amount >= -3 && (部门 == "研发" || urgent == true)',
  '(a == 1 && b == 2) || c != null',
  '!(a in [1, "two"] || b contains "x")',
  '$starter.department not in ["sales"]',
  '`unit price`.net < 2 && `in` == "a \\"b\\" \\\\"',
])('the builder writes back what it read: %s', (text) => expect(throughBuilder(text)).toBe(text))

test.each([
  ["${ a == 'x' AND b > 1 or c < 2 }", '(a == "x" && b > 1) || c < 2'],
  ['not a == 1 and b == 2', '!(a == 1) && b == 2'],
  ['not not a == 1', 'a == 1'],
])('other spellings keep their meaning: %s', (text, written) => expect(throughBuilder(text)).toBe(written))

test.each([
  'a + 1 > 2',
  'a > b',
  'a > 1 -2',
  '!a == true',
  'urgent',
  'a ? 1 : 2',
  'a >',
  'a == "open',
  '`a.b` == 1',
  'a in [1',
  '{',
])('what the builder cannot show is left as text: %s', (text) => {
  expect(readCondition(text)).toBeUndefined()
  expect(conditionText(text)).toBe(text)
})

test('a tree reads the same as an object and as a string', () => {
  const tree = { and: [{ field: 'a', op: '>', value: 1 }, { not: { field: 'b', op: '==', value: 'x' } }] }
  expect([tree, JSON.stringify(tree)].map(conditionText)).toEqual(Array(2).fill('a > 1 && !(b == "x")'))
})

test('an unfinished row never reads as a default branch', () => {
  expect(
    writeCondition({ join: 'and', negated: false, parts: [{ field: '', op: '==', value: undefined }] }).trim(),
  ).toBe('==')
})
