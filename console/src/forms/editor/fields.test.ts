import { expect, test } from 'vitest'

import { retyped, TEMPLATES, withOptions } from './fields'
import { nameFrom } from './naming'

test.each([
  ['Days', 'days'],
  ['No. of days', 'no_of_days'],
  ['Manager’s note!', 'managers_note'],
  ['请假天数（天）', '请假天数_天'],
  ['2027 budget', '_2027_budget'],
  ['Ａｍｏｕｎｔ', 'amount_2'],
  ['?', 'field'],
])('the label "%s" gives the name %s', (label, name) => expect(nameFrom(label, ['amount'], 'field')).toBe(name))

test('a removed option does not stay as the default', () => {
  expect(withOptions({ enum: ['A', 'B'], default: 'A' }, ['B'])).toEqual({ enum: ['B'] })
  expect(withOptions({ enum: ['A', 'B'], default: 'B' }, ['B']).default).toBe('B')
  expect(withOptions({ type: 'array', items: { enum: ['A', 'B'] }, default: ['A', 'B'] }, ['B']).default).toEqual(['B'])
})

const columns = { type: 'object', properties: { cost: { type: 'number' } }, required: ['cost'] }

test('a related type keeps the fields, options and limits', () => {
  const table = { type: 'array', title: 'Lines', items: columns }
  expect(retyped(table, 'group')).toEqual({ schema: { ...columns, title: 'Lines' }, lost: false })
  expect(retyped({ ...columns, title: 'Lines' }, 'table')).toEqual({ schema: table, lost: false })
  expect(retyped({ type: 'string', enum: ['A'] }, 'choices').schema.items).toEqual({ type: 'string', enum: ['A'] })
  expect(retyped({ ...TEMPLATES.amount(), minimum: 1 }, 'integer')).toEqual({
    schema: { type: 'integer', minimum: 1 },
    lost: false,
  })
})

test.each([
  [{ type: 'array', items: columns }, 'text', true],
  [{ type: 'array', items: columns, minItems: 1 }, 'group', true],
  [{ type: 'string', enum: ['A'] }, 'text', true],
  [{ type: 'string', pattern: '^a' }, 'date', true],
  [{ type: 'string', format: 'date', title: 'Day' }, 'number', false],
] as const)('changing %j to %s loses something: %s', (schema, template, lost) =>
  expect(retyped(JSON.parse(JSON.stringify(schema)), template).lost).toBe(lost),
)
