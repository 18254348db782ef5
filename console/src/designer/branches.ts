/** The order in which a gateway tries its edges. */
import type { Json } from '@/api/json'
import { dataOf, idOf, isDefaultCondition, nodeAt, outgoing, type Cell, type Drawing } from '@/graph/drawing'

import { changed, withData } from './edits'

export const isOtherwise = (edge: Cell) => isDefaultCondition(dataOf(edge).condition)

export function branchesOf(drawing: Drawing, gateway: string): Cell[] {
  const rank = (edge: Cell) => Number(dataOf(edge).order ?? Number.MAX_SAFE_INTEGER - (isOtherwise(edge) ? 0 : 1))
  return outgoing(drawing, gateway).toSorted((a, b) => rank(a) - rank(b))
}

/** Numbers the conditions in the order given. A default edge needs no number to come last. */
export function ordered(drawing: Drawing, branches: Cell[]): Drawing {
  const tried = branches.filter((edge) => !isOtherwise(edge))
  return branches.reduce((result, edge) => {
    const order = tried.indexOf(edge) + 1 || undefined
    return changed(result, idOf(edge), (cell) => withData(cell, { order }))
  }, drawing)
}

/** A branch keeps its order while its condition is cleared and entered again. A new condition is tried last. */
export function withCondition(drawing: Drawing, edge: Cell, condition: Json | undefined): Drawing {
  const orders = outgoing(drawing, nodeAt(edge, 'source')).map((branch) => Number(dataOf(branch).order ?? 0))
  const order = dataOf(edge).order ?? (isDefaultCondition(condition) ? undefined : Math.max(0, ...orders) + 1)
  return changed(drawing, idOf(edge), (cell) => withData(cell, { condition, order }))
}
