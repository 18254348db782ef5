import { expect, test } from 'vitest'

import { routeTree, type Stage, type Step } from './routeTree'

/** A step is written as its id, then `fork.edge` for each branch that it lies on. */
function stepOf(text: string) {
  const [node_id, ...branches] = text.split(' ')
  return { node_id, branches: branches.map((each) => ({ fork: each[0], edge: each })) } as Step
}
const idsOf = (stages: Stage[]): unknown[] => stages.map((stage) => stage.step?.node_id ?? stage.branches?.map(idsOf))
const shapeOf = (...steps: string[]) => idsOf(routeTree(steps.map(stepOf)))

test('steps are grouped by branch, in whatever order they were reached', () => {
  expect(shapeOf('S', 'A f.1', 'B f.2 g.1', 'C f.2 g.2', 'A2 f.1', 'E')).toEqual([
    'S',
    [['A', 'A2'], [[['B'], ['C']]]],
    'E',
  ])
})

test('a fork with steps on one branch is a sequence', () => {
  expect(shapeOf('A f.1', 'B f.1', 'C')).toEqual(['A', 'B', 'C'])
})
