import { Graph, type Edge, type EdgeView as DrawnEdge, type Node } from '@antv/x6'

import { SIDES, type Box, type Drawing } from './drawing'
import type { Highlights } from './highlights'
import { project, type EdgeView, type NodeView, type Purpose } from './projection'
import { LINE, registerShapes } from './register'

type Options = Partial<ConstructorParameters<typeof Graph>[0]>

const MARGIN = 32
// Zooming by hand stops at a half, but a large graph may be fitted below that.
const ZOOM = { minScale: 0.5, maxScale: 3 }

/**
 * A cell's place is painted apart from its look. A new look, such as the result of a check, can arrive while the
 * cell is being dragged, and must not put it back.
 */
interface Painter<C, V> {
  placeOf(view: V): unknown
  place(cell: C, view: V): void
  dress(cell: C, view: V): void
}

const NODE: Painter<Node, NodeView> = {
  placeOf: (view) => view.box,
  place(node, { box }) {
    node.setProp({ position: { x: box.x, y: box.y }, size: { width: box.width, height: box.height } })
  },
  dress(node, { card, linked }) {
    node.replaceData(card)
    const ports = SIDES.map((id) => ({ id, group: id, attrs: { circle: { 'data-linked': `${linked.includes(id)}` } } }))
    node.setPropByPath('ports/items', ports, { rewrite: true })
  },
}

const EDGE: Painter<Edge, EdgeView> = {
  placeOf: ({ source, target, vertices }) => [source, target, vertices],
  place(edge, view) {
    edge.setSource(view.source).setTarget(view.target).setVertices(view.vertices)
  },
  dress(edge, view) {
    edge.setRouter(view.router ?? 'normal').setConnector(view.router ? 'rounded' : 'wf-smooth')
    edge.attr('line', {
      stroke: view.colour ?? LINE,
      strokeWidth: view.colour ? 2.5 : 1.5,
      strokeDasharray: view.dashed ? '6 4' : 'none',
    })
    const label = { text: view.caption, fontSize: 12, fontFamily: 'inherit', fill: view.colour ?? '#454b54' }
    const body = { refX: -7, refY: -3, refWidth: '100%', refHeight: '100%', refWidth2: 14, refHeight2: 6, rx: 9, ry: 9 }
    edge.setLabels(view.caption ? [{ attrs: { label, body: { ...body, stroke: view.colour ?? '#d5d9e0' } } }] : [])
  },
}

/** An X6 graph that follows a drawing. */
export class Canvas {
  readonly graph: Graph
  /** What each cell was last painted from, so that an edit repaints only what it changed. */
  private readonly painted = new Map<string, { place?: string; look?: string }>()

  constructor(container: HTMLElement, options: Options = {}) {
    registerShapes()
    this.graph = new Graph({
      container,
      async: false,
      interacting: false,
      mousewheel: { enabled: true, modifiers: ['ctrl', 'meta'], factor: 1.1, ...ZOOM },
      ...options,
      connecting: { connector: 'wf-smooth', anchor: 'wf-port', connectionPoint: 'anchor', ...options.connecting },
    })
    // An edit can put a dragged node somewhere other than where it was dropped, so it is painted afresh.
    this.graph.on('node:moved', ({ node }) => this.painted.set(node.id, {}))
  }

  show(drawing: Drawing, highlights: Highlights, purpose: Purpose) {
    const { graph } = this
    const { nodes, edges } = project(drawing, highlights, purpose)
    for (const cell of graph.getCells()) {
      const kept = cell.isEdge() ? edges.has(cell.id) : nodes.get(cell.id)?.card.shape === cell.shape
      if (!kept && this.painted.delete(cell.id)) cell.remove()
    }
    for (const [id, view] of nodes) {
      const create = () => graph.createNode({ id, shape: view.card.shape, zIndex: 1 })
      this.paint(id, view, create, NODE)
    }
    for (const [id, view] of edges) this.paint(id, view, () => graph.createEdge({ id, shape: 'wf-edge' }), EDGE)
  }

  private paint<C extends Node | Edge, V>(id: string, view: V, create: () => C, painter: Painter<C, V>) {
    const existing = this.graph.getCellById(id) as C | null
    const cell = existing ?? create()
    const before = existing ? this.painted.get(id) : undefined
    const [place, look] = [JSON.stringify(painter.placeOf(view)), JSON.stringify(view)]
    if (before?.place !== place) painter.place(cell, view)
    if (before?.look !== look) painter.dress(cell, view)
    this.painted.set(id, { place, look })
    if (!existing) this.graph.addCell(cell)
  }

  /** When a drawer takes room from the canvas, the graph moves aside as far as it has room to. */
  resize(width: number, height: number) {
    const { graph } = this
    const content = graph.localToGraph(graph.getContentArea())
    const shift = Math.min(content.right + MARGIN - width, content.left - MARGIN)
    if (width < graph.options.width && shift > 0) graph.translateBy(-shift, 0)
    graph.resize(width, height)
  }

  zoom(step: number) {
    const minScale = Math.min(ZOOM.minScale, this.graph.zoom())
    this.graph.zoom(step, { ...ZOOM, minScale })
  }

  fit() {
    this.graph.zoomToFit({ padding: MARGIN, maxScale: 1 })
  }

  /** Shows all of the graph if its text stays legible, else the part around a cell. */
  open(focus: string | undefined) {
    this.fit()
    const { graph } = this
    if (graph.zoom() >= ZOOM.minScale || !focus) return
    graph.zoomTo(0.7)
    graph.centerCell(graph.getCellById(focus))
    const { left, top } = graph.localToGraph(graph.getContentArea())
    graph.translateBy(-Math.max(0, left - MARGIN), -Math.max(0, top - 2 * MARGIN))
  }

  /** Brings a cell into view, if it is not there already. */
  reveal(id: string) {
    const cell = this.graph.getCellById(id)
    if (cell && !this.graph.getGraphArea().containsRect(cell.getBBox().inflate(10))) this.graph.centerCell(cell)
  }

  /** The id of the edge that runs through a box, and nearest to its centre. */
  edgeUnder({ x, y, width, height }: Box): string | undefined {
    const centre = { x: x + width / 2, y: y + height / 2 }
    const crossings = this.graph.getEdges().flatMap((edge) => {
      const point = (this.graph.findViewByCell(edge) as DrawnEdge | null)?.getClosestPoint(centre)
      const isInside = point && Math.abs(point.x - centre.x) < width / 2 && Math.abs(point.y - centre.y) < height / 2
      return isInside ? [{ id: edge.id, distance: point.distance(centre) }] : []
    })
    return crossings.toSorted((a, b) => a.distance - b.distance)[0]?.id
  }
}
