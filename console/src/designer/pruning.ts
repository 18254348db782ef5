/**
 * What is checked and saved of a drawing. While it is edited, a setting that has lost its effect is kept, so that it is
 * still there when the time limit is retyped or the mode is changed back.
 */
import { patched } from '@/api/json'
import { dataOf, idOf, isGateway, nodeAt, outgoing, type Cell, type Drawing } from '@/graph/drawing'
import { idleParts } from '@/graph/keys'
import { shapeOf } from '@/graph/shapes'
import { same } from '@/shared/merging'

import { isOtherwise } from './branches'
import { withData } from './edits'
import { strayKeys } from './settings/table'

function prunedNode(node: Cell, stored: Cell | undefined): Cell {
  const [shape, data] = [shapeOf(node), dataOf(node)]
  const idle = idleParts(shape, data)
  const imported = strayKeys(shape, dataOf(stored)).filter((key) => same(data[key], dataOf(stored)[key]))
  const dropped = Object.keys(data).filter((key) => idle.keys.has(key) && !imported.includes(key))
  const actions = Array.isArray(data.actions) && data.actions.filter((action) => !idle.actions.has(String(action)))
  const kept = patched(data, { ...(actions && { actions }), ...Object.fromEntries(dropped.map((key) => [key])) })
  return same(kept, data) ? node : { ...node, data: kept }
}

/** Only the person's own edits are tidied up after. What an import brought stays, for the checks to name. */
export function pruned(drawing: Drawing, stored: Drawing): Drawing {
  const before = new Map([...stored.nodes, ...stored.edges].map((cell) => [idOf(cell), cell]))
  const isEdited = (cell: Cell) => {
    const old = before.get(idOf(cell))
    return cell.data !== old?.data && !same(cell.data, old?.data)
  }
  const editedGateways = drawing.nodes.filter((node) => isGateway(node) && outgoing(drawing, idOf(node)).some(isEdited))
  // A default branch with an order would be tried before the conditions that follow it.
  const losesOrder = (edge: Cell) =>
    'order' in dataOf(edge) && isOtherwise(edge) && editedGateways.map(idOf).includes(nodeAt(edge, 'source'))
  return {
    nodes: drawing.nodes.map((node) => (isEdited(node) ? prunedNode(node, before.get(idOf(node))) : node)),
    edges: drawing.edges.map((edge) => (losesOrder(edge) ? withData(edge, { order: undefined }) : edge)),
  }
}
