import { expect, test } from 'vitest'

import { contentOf, withInput, withOutput } from './content'

const table = { ...contentOf(), rows: [{ when: ['< 5'], then: [['user:ann']] }] }

test('cells follow their columns', () => {
  const wider = withOutput(withInput(table, 1, { field: 'kind', type: 'string' }), 1, { name: 'rate', type: 'number' })
  expect(wider.rows).toEqual([{ when: ['< 5', '-'], then: [['user:ann'], null] }])
  const narrower = withOutput(withInput(wider, 0), 0)
  expect([narrower.inputs[0]?.field, narrower.outputs[0]?.name]).toEqual(['kind', 'rate'])
  expect(narrower.rows).toEqual([{ when: ['-'], then: [null] }])
})

test('changing a type loses no cell', () =>
  expect(withOutput(table, 0, { name: 'approvers', type: 'string' }).rows).toEqual(table.rows))
