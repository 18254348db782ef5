import dagre from '@dagrejs/dagre'

import { bent, boxOf, idOf, isPlaced, nodeAt, placed, terminal } from './drawing'
import type { Box, Cell, Drawing, Point, Side } from './drawing'
import { captionOf } from './summaries'

const onGrid = ({ x, y }: Point) => ({ x: Math.round(x / 10) * 10, y: Math.round(y / 10) * 10 })

/** The corners of a route that runs down a lane, without the points that only continue it. */
const corners = (points: Point[]) =>
  points.filter((point, index) => points[index - 1]?.x !== point.x || points[index + 1]?.x !== point.x)

function routed(edge: Cell, source: Cell, target: Cell, points: Point[]): Cell {
  const [from, to] = [boxOf(source), boxOf(target)]
  const lane = points.slice(1, -1).map(onGrid)
  const towards = (box: Box, point?: Point): Side => (point && point.x < box.x + box.width / 2 ? 'left' : 'right')
  const onward = to.y > from.y
  const side = towards(from, lane[0])
  const ends = onward
    ? { source: terminal(source, 'bottom'), target: terminal(target, 'top') }
    : { source: terminal(source, side), target: terminal(target, side) }
  if (onward) return bent({ ...edge, ...ends }, lane.length > 1 ? corners(lane) : [])
  // An edge that leads back up runs beside everything on its way.
  const xs = lane.map((point) => point.x)
  const x =
    side === 'left'
      ? Math.min(from.x - 30, to.x - 30, ...xs)
      : Math.max(from.x + from.width + 30, to.x + to.width + 30, ...xs)
  return bent(
    { ...edge, ...ends },
    [from, to].map((box) => ({ x, y: box.y + box.height / 2 })),
  )
}

/** The same graph, laid out from the top down. */
export function laidOut(drawing: Drawing): Drawing {
  const graph = new dagre.graphlib.Graph({ multigraph: true })
  graph.setGraph({ ranksep: 50, nodesep: 50, edgesep: 30, marginx: 40, marginy: 40 })
  // Dagre keeps ids as keys of plain objects, so it is given numbers. It breaks loops away from its first node.
  const startFirst = drawing.nodes.toSorted((a, b) => Number(b.shape === 'wf-start') - Number(a.shape === 'wf-start'))
  const keys = new Map(startFirst.map((node, index) => [idOf(node), String(index)]))
  for (const node of startFirst) graph.setNode(keys.get(idOf(node)) ?? '', boxOf(node))
  // It puts the edge that it is given first on the right, and a node's first branch belongs on the left.
  const links = drawing.edges.toReversed().map((edge, index) => {
    const [v, w] = [keys.get(nodeAt(edge, 'source')), keys.get(nodeAt(edge, 'target'))]
    if (!v || !w || v === w) return undefined
    const caption = captionOf(edge, startFirst[Number(v)])
    const label = caption ? { width: Math.min(caption.length * 7, 170), height: 24, labelpos: 'c' } : {}
    graph.setEdge(v, w, label, String(index))
    return { v, w, name: String(index) }
  })
  dagre.layout(graph)

  const nodes = drawing.nodes.map((node) => {
    const box = graph.node(keys.get(idOf(node)) ?? '') as Box
    const centre = onGrid(box)
    return placed(node, { x: centre.x - box.width / 2, y: centre.y - box.height / 2 })
  })
  const byId = new Map(nodes.map((node) => [idOf(node), node]))
  const edges = drawing.edges.map((edge, index) => {
    const [link, source, target] = [
      links.at(-1 - index),
      byId.get(nodeAt(edge, 'source')),
      byId.get(nodeAt(edge, 'target')),
    ]
    return link && source && target ? routed(edge, source, target, graph.edge(link).points as Point[]) : edge
  })
  return { nodes, edges }
}

/** A graph that was written without a canvas has no positions. */
export const drawable = (drawing: Drawing) => (drawing.nodes.every(isPlaced) ? drawing : laidOut(drawing))
