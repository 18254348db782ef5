import { expect, test } from 'vitest'

import { keysOf, possibleActions } from '@/graph/keys'
import { t as graphText } from '@/graph/messages'
import { STRATEGIES } from '@/graph/rules'
import { SHAPES, type Shape } from '@/graph/shapes'
import tables from '@/graph/tables.json'

import { t as controlText } from '../controls/messages'
import { t } from './messages'
import { settingsOf } from './table'

const shapes = Object.keys(tables.shapes) as Shape[]

test('every shape of the server can be drawn', () =>
  expect(Object.keys(SHAPES)).toEqual(expect.arrayContaining(shapes)))

test.each(shapes)('every key of %s has a control, a label, and a label for each choice', (shape) => {
  const { assigneeRule, ...keys } = keysOf(shape)
  const controls = settingsOf(shape).map(({ key }) => key)
  expect(controls.toSorted()).toEqual(Object.keys(keys).sort())
  expect(Boolean(assigneeRule)).toBe(controls.includes('assigneeRules'))
  const labels = Object.entries(keys).flatMap(([key, { choices = [] }]) => [
    key,
    ...(key === 'actions' ? possibleActions({}) : choices).map((choice) => `${key}.${choice}`),
  ])
  expect(labels.filter((label) => !t.or(label, ''))).toEqual([])
})

test('every rule, operator and fact of the starter has a label', () => {
  expect(STRATEGIES.filter((strategy) => !graphText.or(`rule.${strategy}`, ''))).toEqual([])
  const keys = [...tables.operators.map((op) => `op.${op}`), ...tables.starterFacts.map((fact) => `starter.${fact}`)]
  expect(keys.filter((key) => !controlText.or(key, ''))).toEqual([])
})
