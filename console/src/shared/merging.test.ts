import { expect, test } from 'vitest'

import { rebased } from './merging'

test('lists that both sides changed keep both sides’ additions and removals', () => {
  expect(rebased(['a', 'b', 'c'], ['a', 'c', 'mine', 'both'], ['b', 'c', 'both', 'theirs'])).toEqual([
    'c',
    'mine',
    'both',
    'theirs',
  ])
})

test('a list that only the edit changed keeps its order and its repeats', () => {
  expect(rebased([1, 2], [2, 1, 1], [1, 2])).toEqual([2, 1, 1])
})
