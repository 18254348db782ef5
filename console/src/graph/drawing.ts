/**
 * A graph as it is stored. X6 only ever shows a projection of it, so keys that the console does not know survive a
 * save, and markup or attributes in an imported file never reach the page.
 */
import { isExact, isObject, listOf, objectOf, patched, textOf, type Json, type JsonObject } from '@/api/json'

export type Cell = JsonObject
export interface Drawing {
  nodes: Cell[]
  edges: Cell[]
}
export interface Point {
  x: number
  y: number
}
export interface Box extends Point {
  width: number
  height: number
}

export const SIDES = ['top', 'right', 'bottom', 'left'] as const
export type Side = (typeof SIDES)[number]
export type End = 'source' | 'target'

export const EdgeType = { normal: 0, approved: 1, rejected: 2 } as const

const SLIM_SHAPES = ['wf-start', 'wf-end', 'wf-condition', 'wf-exclusive', 'wf-parallel']

const coordinate = (value: unknown) => (isExact(value) ? Number(String(value)) : undefined)

export function readDrawing(graph: unknown): Drawing {
  const { nodes, edges } = objectOf(graph)
  return { nodes: listOf(nodes).filter(isObject), edges: listOf(edges).filter(isObject) }
}

export const idOf = (cell: Cell) => textOf(cell.id)
export const dataOf = (cell: Cell | undefined) => objectOf(cell?.data)
export const findCell = (cells: Cell[], id: string) => cells.find((cell) => idOf(cell) === id)
export const isGateway = (node: Cell | undefined) => node?.shape === 'wf-condition' || node?.shape === 'wf-exclusive'

export function nodeAt(edge: Cell, end: End) {
  const terminal = edge[end]
  return textOf(isObject(terminal) ? terminal.cell : terminal)
}

export const outgoing = (drawing: Drawing, id: string) => drawing.edges.filter((edge) => nodeAt(edge, 'source') === id)

export const isSlim = (shape: unknown) => SLIM_SHAPES.includes(textOf(shape))
export const defaultSize = (shape: unknown) => ({ width: 180, height: isSlim(shape) ? 40 : 60 })

export const isPlaced = (node: Cell) => coordinate(node.x ?? objectOf(node.position).x) !== undefined

export function boxOf(node: Cell): Box {
  const [position, size, usual] = [objectOf(node.position), objectOf(node.size), defaultSize(node.shape)]
  return {
    x: coordinate(node.x ?? position.x) ?? 0,
    y: coordinate(node.y ?? position.y) ?? 0,
    width: coordinate(node.width ?? size.width) ?? usual.width,
    height: coordinate(node.height ?? size.height) ?? usual.height,
  }
}

/** The node at another place, in the spelling that it already uses. */
export function placed(node: Cell, { x, y }: Point): Cell {
  return isObject(node.position) && node.x === undefined ? { ...node, position: { x, y } } : { ...node, x, y }
}

export const verticesOf = (edge: Cell): Point[] =>
  listOf(edge.vertices).map((vertex) => {
    const [x, y] = Array.isArray(vertex) ? vertex : [objectOf(vertex).x, objectOf(vertex).y]
    return { x: coordinate(x) ?? 0, y: coordinate(y) ?? 0 }
  })

export const bent = (edge: Cell, points: Point[]) =>
  patched(edge, { vertices: points.length ? points.map(({ x, y }) => ({ x, y })) : undefined })

/** An edge's end at a side of a node. A node with a port list of its own may lack that side. */
export function terminal(node: Cell, side: Side): JsonObject {
  const items = isObject(node.ports) ? node.ports.items : node.ports
  const offered = !Array.isArray(items) || items.some((item) => objectOf(item).id === side)
  return offered ? { cell: node.id, port: side } : { cell: node.id }
}

/** The sides at which an edge with no ports looks best. */
export function facingSides(from: Box, to: Box): [Side, Side] {
  if (to.y >= from.y + from.height) return ['bottom', 'top']
  if (to.x >= from.x + from.width) return ['right', 'left']
  return to.x + to.width <= from.x ? ['left', 'right'] : ['right', 'right']
}

/** The text that was drawn on a cell, in any of X6's spellings. */
export function labelOf(cell: Cell): string {
  const label = listOf(cell.labels)[0] ?? cell.label ?? cell
  const attrs = objectOf(objectOf(label).attrs)
  return textOf(label) || textOf(objectOf(attrs.label).text ?? objectOf(attrs.text).text)
}

export function labelled(edge: Cell, text: string): Cell {
  const [first, ...others] = listOf(edge.labels)
  if (first === undefined) return patched(edge, { label: text || undefined })
  const attrs = objectOf(objectOf(first).attrs)
  const label = { ...objectOf(first), attrs: { ...attrs, label: { ...objectOf(attrs.label), text } } }
  return { ...edge, labels: [label, ...others] }
}

export const isDefaultCondition = (condition: Json | undefined) =>
  (condition ?? true) === true || (typeof condition === 'string' && /^\s*(true|\$\{\s*true\s*\})?\s*$/.test(condition))
