/** What X6 is told of each cell. */
import { objectOf, textOf } from '@/api/json'
import { boxOf, dataOf, EdgeType, facingSides, idOf, nodeAt, SIDES, verticesOf } from './drawing'
import type { Box, Cell, Drawing, End, Point, Side } from './drawing'
import { TONES, type Highlight, type Highlights } from './highlights'
import { shapeOf, titleOf, type Shape } from './shapes'
import { captionOf, summaryOf, timeLimitOf } from './summaries'

const LONGEST_CAPTION = 28
const ROUTERS = ['orth', 'manhattan', 'metro', 'er', 'oneSide']

/** A request's graph comes without its settings, so in `outline` their absence says nothing. */
export type Purpose = 'edit' | 'inspect' | 'read' | 'outline'

export interface Card {
  shape: Shape
  title: string
  summary?: string
  timeLimit?: string
  /** BPMN draws a task narrow, and an event or gateway as a small sign. */
  fit?: 'narrow' | 'sign'
  highlight?: Highlight
  removable: boolean
  /** Whether the keyboard can reach it, as in the designer. */
  selectable?: boolean
}

export interface NodeView {
  box: Box
  card: Card
  linked: Side[]
}

export interface EdgeView extends Record<End, { cell: string; port: Side }> {
  vertices: Point[]
  router?: string
  caption: string
  colour?: string
  dashed: boolean
}

/** The only start and the last end stay. */
export const isRemovable = (node: Cell, drawing: Drawing) =>
  (node.shape !== 'wf-start' && node.shape !== 'wf-end') ||
  drawing.nodes.some((other) => other !== node && other.shape === node.shape)

function edgeView(
  edge: Cell,
  source: Cell,
  target: Cell,
  highlight: Highlight | undefined,
  purpose: Purpose,
): EdgeView {
  const facing = facingSides(boxOf(source), boxOf(target))
  const end = (name: End, usual: Side) => ({
    cell: nodeAt(edge, name),
    port: SIDES.find((side) => side === objectOf(edge[name]).port) ?? usual,
  })
  const caption = [...captionOf(edge, purpose === 'outline' ? undefined : source)]
  return {
    source: end('source', facing[0]),
    target: end('target', facing[1]),
    vertices: verticesOf(edge),
    router: ROUTERS.find((name) => name === textOf(objectOf(edge.router).name ?? edge.router)),
    caption: caption.slice(0, LONGEST_CAPTION).join('') + (caption.length > LONGEST_CAPTION ? '…' : ''),
    colour: highlight && TONES[highlight.tone],
    dashed: dataOf(edge).edgeType === EdgeType.rejected || highlight?.tone === 'removed',
  }
}

/** Cells that cannot be drawn, such as a dangling edge, are left out; the checks name them. */
export function project(drawing: Drawing, highlights: Highlights, purpose: Purpose) {
  const editable = purpose === 'edit'
  const highlightOf = (id: string) => (Object.hasOwn(highlights, id) ? highlights[id] : undefined)
  const drawn = new Map<string, Cell>()
  const nodes = new Map<string, NodeView>()
  for (const node of drawing.nodes) {
    const id = idOf(node)
    if (!id || drawn.has(id)) continue
    const removable = editable && isRemovable(node, drawing)
    const box = boxOf(node)
    const fit = box.width < 70 ? 'sign' : box.width < 150 ? 'narrow' : undefined
    const summary = purpose === 'outline' ? undefined : summaryOf(node)
    const card: Card = {
      shape: shapeOf(node),
      title: titleOf(node),
      summary,
      fit,
      highlight: highlightOf(id),
      removable,
    }
    const more = { timeLimit: timeLimitOf(node), selectable: editable || purpose === 'inspect' }
    drawn.set(id, node)
    nodes.set(id, { box, card: { ...card, ...more }, linked: [] })
  }
  const edges = new Map<string, EdgeView>()
  for (const edge of drawing.edges) {
    const [id, source, target] = [idOf(edge), drawn.get(nodeAt(edge, 'source')), drawn.get(nodeAt(edge, 'target'))]
    if (!id || !source || !target || nodes.has(id) || edges.has(id)) continue
    const view = edgeView(edge, source, target, highlightOf(id), purpose)
    edges.set(id, view)
    if (editable) for (const end of [view.source, view.target]) nodes.get(end.cell)?.linked.push(end.port)
  }
  return { nodes, edges }
}
