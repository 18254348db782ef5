import { expect, test } from 'vitest'

import { readRule, writeRule } from './rules'

test.each([
  'user:ann,bob',
  'role:app:finance',
  'dept-leader:sales',
  'dept-leader:sales,north:2',
  'dept-leaders:sales:1',
  'starter',
  'starter-leader',
  'starter-leaders:3',
  'starter-manager:2',
  'starter-managers-until:$approver.attributes.limit >= (urgent ? 0 : amount)',
  'table:doa',
  'field-dept-leader:cost.centre:2',
  'expr:amount > 1 ? "ann" : "bob"',
])('a rule is written as it was read: %s', (text) => {
  const rule = readRule(text)
  expect(rule && writeRule(rule)).toBe(text)
})

test('text that names no strategy is no rule', () => expect(readRule('constructor:x')).toBeUndefined())
