/** Changes to a drawing. Each gives a new drawing, and leaves the keys that it is not about as they are. */
import { objectOf, patched, textOf, type JsonObject } from '@/api/json'
import {
  bent,
  boxOf,
  dataOf,
  defaultSize,
  EdgeType,
  facingSides,
  findCell,
  idOf,
  isGateway,
  nodeAt,
  outgoing,
  placed,
  terminal,
  verticesOf,
} from '@/graph/drawing'
import type { Box, Cell, Drawing, End, Point, Side } from '@/graph/drawing'
import { isRemovable } from '@/graph/projection'

export interface Link {
  source: string
  target: string
  sides?: Partial<Record<End, Side>>
}

const newId = (kind: 'node' | 'edge') => `${kind}_${crypto.randomUUID()}`

export const canReject = (node: Cell | undefined) => node?.shape === 'wf-approval' || node?.shape === 'wf-subprocess'

export function newNode(shape: string, title: string, { x, y }: Point): Cell {
  return { id: newId('node'), shape, x, y, ...defaultSize(shape), data: { title } }
}

export const withNode = (drawing: Drawing, node: Cell): Drawing => ({ ...drawing, nodes: [...drawing.nodes, node] })

export function changed(drawing: Drawing, id: string, change: (cell: Cell) => Cell): Drawing {
  const each = (cell: Cell) => (idOf(cell) === id ? change(cell) : cell)
  return { nodes: drawing.nodes.map(each), edges: drawing.edges.map(each) }
}

export const withData = (cell: Cell, changes: JsonObject): Cell => ({ ...cell, data: patched(dataOf(cell), changes) })

export function moved(drawing: Drawing, places: Map<string, Point>): Drawing {
  const nodes = drawing.nodes.map((node) => {
    const place = places.get(idOf(node))
    return place ? placed(node, place) : node
  })
  return { ...drawing, nodes }
}

/** Every node at its shape's usual size. */
export const resized = (drawing: Drawing): Drawing => ({
  ...drawing,
  nodes: drawing.nodes.map((node) => patched(node, { size: undefined, ...defaultSize(node.shape) })),
})

export function removed(drawing: Drawing, ids: string[]): Drawing {
  let nodes = drawing.nodes
  for (const node of drawing.nodes) {
    if (ids.includes(idOf(node)) && isRemovable(node, { nodes, edges: [] })) nodes = nodes.filter((one) => one !== node)
  }
  const gone = new Set(drawing.nodes.filter((node) => !nodes.includes(node)).map(idOf))
  const stays = (edge: Cell) =>
    !ids.includes(idOf(edge)) && !gone.has(nodeAt(edge, 'source')) && !gone.has(nodeAt(edge, 'target'))
  return { nodes, edges: drawing.edges.filter(stays) }
}

/** Whether a node may have one more way out. `except` is an edge that is being moved. */
export function hasExitLeft(drawing: Drawing, node: Cell, except?: string): boolean {
  if (isGateway(node) || node.shape === 'wf-parallel') return true
  const exits = node.shape === 'wf-end' ? 0 : canReject(node) ? 2 : 1
  return outgoing(drawing, idOf(node)).filter((edge) => idOf(edge) !== except).length < exits
}

export function canLink(drawing: Drawing, link: Link, except?: string): boolean {
  const [source, target] = [findCell(drawing.nodes, link.source), findCell(drawing.nodes, link.target)]
  if (!source || !target || source === target || !hasExitLeft(drawing, source, except)) return false
  const exits = outgoing(drawing, link.source).filter((edge) => idOf(edge) !== except)
  // Two tokens of one fork may not arrive at one node.
  return source.shape !== 'wf-parallel' || !exits.some((edge) => nodeAt(edge, 'target') === link.target)
}

function ends(drawing: Drawing, link: Link): JsonObject {
  const [source = {}, target = {}] = [findCell(drawing.nodes, link.source), findCell(drawing.nodes, link.target)]
  const [out, into] = facingSides(boxOf(source), boxOf(target))
  return { source: terminal(source, link.sides?.source ?? out), target: terminal(target, link.sides?.target ?? into) }
}

/** A step's first way out is for approval, and its second for rejection. */
function exitData(drawing: Drawing, id: string): JsonObject {
  if (!canReject(findCell(drawing.nodes, id))) return {}
  const goesOn = outgoing(drawing, id).some((edge) => dataOf(edge).edgeType !== EdgeType.rejected)
  return goesOn ? { edgeType: EdgeType.rejected } : {}
}

export function linked(drawing: Drawing, link: Link): Drawing {
  const edge = { id: newId('edge'), shape: 'wf-edge', ...ends(drawing, link), data: exitData(drawing, link.source) }
  return { ...drawing, edges: [...drawing.edges, edge] }
}

export function relinked(drawing: Drawing, id: string, link: Link): Drawing {
  return changed(drawing, id, (edge) => {
    const joined = { ...edge, ...ends(drawing, link) }
    const [before, after] = [findCell(drawing.nodes, nodeAt(edge, 'source')), findCell(drawing.nodes, link.source)]
    if (before === after || (isGateway(before) && isGateway(after))) return joined
    const cleared = { edgeType: undefined, condition: undefined, order: undefined }
    return withData(joined, { ...cleared, ...exitData(drawing, link.source) })
  })
}

/** Puts a new node into an edge, and moves what lies below out of its way. */
export function spliced(drawing: Drawing, edge: Cell, node: Cell): Drawing {
  const [source, target] = [nodeAt(edge, 'source'), nodeAt(edge, 'target')]
  const [from, to] = [boxOf(findCell(drawing.nodes, source) ?? {}), boxOf(findCell(drawing.nodes, target) ?? {})]
  const floor = from.y + from.height
  const place = { x: to.y > floor ? to.x : from.x, y: floor + 60 }
  const shift = to.y > floor ? Math.max(0, place.y + boxOf(node).height + 60 - to.y) : 0
  const lowered = ({ x, y }: Point) => ({ x, y: y > floor ? y + shift : y })
  const roomy = {
    nodes: drawing.nodes.map((one) => (shift && boxOf(one).y > floor ? placed(one, lowered(boxOf(one))) : one)),
    edges: drawing.edges.map((one) => bent(one, one === edge ? [] : verticesOf(one).map(lowered))),
  }
  return inserted(withNode(roomy, placed(node, freePlace(roomy, place))), edge, node)
}

/** Leads an edge through a node that is already drawn. */
function inserted(drawing: Drawing, edge: Cell, node: Cell): Drawing {
  const straight = changed(drawing, idOf(edge), (one) => bent(one, []))
  const entered = relinked(straight, idOf(edge), { source: nodeAt(edge, 'source'), target: idOf(node) })
  return node.shape === 'wf-end' ? entered : linked(entered, { source: idOf(node), target: nodeAt(edge, 'target') })
}

/**
 * Puts down a node that has no edges. On an edge it would look connected, so it becomes part of that edge. A start or
 * an end cannot, and moves aside. `edgeUnder` gives the id of the edge that crosses a box.
 */
export function dropped(drawing: Drawing, node: Cell, edgeUnder: (box: Box) => string | undefined): Drawing {
  const box = boxOf(node)
  const edge = findCell(drawing.edges, edgeUnder(box) ?? '')
  if (!edge) return withNode(drawing, node)
  if (node.shape === 'wf-start' || node.shape === 'wf-end')
    return withNode(
      drawing,
      placed(
        node,
        freePlace(drawing, box, (place) => Boolean(edgeUnder({ ...box, ...place }))),
      ),
    )
  return freePlace(drawing, box).x === box.x
    ? inserted(withNode(drawing, node), edge, node)
    : spliced(drawing, edge, node)
}

/** The edge that a new step belongs in when none is selected: the only one that leads to an end. */
export function lastEdge(drawing: Drawing): Cell | undefined {
  const last = drawing.edges.filter(
    (edge) =>
      findCell(drawing.nodes, nodeAt(edge, 'target'))?.shape === 'wf-end' &&
      dataOf(edge).edgeType !== EdgeType.rejected,
  )
  return last.length === 1 ? last[0] : undefined
}

/** The first place from `wanted` rightwards where a node would cover no other, and that is not taken otherwise. */
export function freePlace(drawing: Drawing, wanted: Point, isTaken?: (place: Point) => boolean): Point {
  const boxes = drawing.nodes.map(boxOf).filter((box) => Math.abs(box.y - wanted.y) < 70)
  let x = wanted.x
  while (boxes.some((box) => Math.abs(box.x - x) < 200) || isTaken?.({ x, y: wanted.y })) x += 220
  return { x, y: wanted.y }
}

/** The nodes, and the edges between them. A graph has one start, so that is never copied. */
export function excerpt(drawing: Drawing, ids: string[]): Drawing {
  const nodes = drawing.nodes.filter((node) => ids.includes(idOf(node)) && node.shape !== 'wf-start')
  const inside = (edge: Cell, end: End) => findCell(nodes, nodeAt(edge, end))
  return { nodes, edges: drawing.edges.filter((edge) => inside(edge, 'source') && inside(edge, 'target')) }
}

/** An excerpt under new ids, a little to the side. */
export function duplicate(part: Drawing): Drawing {
  const ids = new Map(part.nodes.map((node) => [idOf(node), newId('node')]))
  const aside = ({ x, y }: Point) => ({ x: x + 40, y: y + 40 })
  const nodes = part.nodes.map((node) => {
    const copy = { ...placed(node, aside(boxOf(node))), id: ids.get(idOf(node)) }
    const returnsTo = ids.get(/^return:(.+)/.exec(textOf(dataOf(node).rejectPolicy))?.[1] ?? '')
    return returnsTo ? withData(copy, { rejectPolicy: `return:${returnsTo}` }) : copy
  })
  const edges = part.edges.map((edge) => {
    const end = (name: End) => ({ ...objectOf(edge[name]), cell: ids.get(nodeAt(edge, name)) })
    return bent(
      { ...edge, id: newId('edge'), source: end('source'), target: end('target') },
      verticesOf(edge).map(aside),
    )
  })
  return { nodes, edges }
}
