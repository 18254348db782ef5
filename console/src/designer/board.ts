/** The canvas as an editor: what the pointer does on it becomes edits of the drawing. */
import { Dnd, Selection, Snapline, type Edge, type Graph } from '@antv/x6'

import { Canvas } from '@/graph/canvas'
import { bent, boxOf, findCell, idOf, nodeAt, type Point, type Side } from '@/graph/drawing'
import type { Card } from '@/graph/projection'

import * as edits from './edits'
import type { Studio } from './studio'

const HANDLE = { attrs: { fill: '#245bdb', stroke: '#fff', strokeWidth: 1.5 } }
const END_HANDLE = { attrs: { ...HANDLE.attrs, d: 'M -6 0 a 6 6 0 1 0 12 0 a 6 6 0 1 0 -12 0' } }

const linkOf = (edge: Edge): edits.Link => ({
  source: edge.getSourceCellId(),
  target: edge.getTargetCellId(),
  sides: { source: edge.getSourcePortId() as Side | undefined, target: edge.getTargetPortId() as Side | undefined },
})

function makeCanvas(container: HTMLElement, { drawing, editable }: Studio): Canvas {
  const canvas: Canvas = new Canvas(container, {
    grid: { size: 10, visible: true, type: 'dot', args: { color: '#d9dde4', thickness: 1 } },
    interacting: () => editable.value && { edgeMovable: false, edgeLabelMovable: false },
    clickThreshold: 2,
    highlighting: { magnetAdsorbed: { name: 'stroke', args: { attrs: { stroke: '#245bdb', fill: '#245bdb' } } } },
    connecting: {
      snap: { radius: 30 },
      allowBlank: false,
      allowLoop: false,
      allowEdge: false,
      createEdge: () => canvas.graph.createEdge({ shape: 'wf-edge' }),
      validateMagnet: ({ cell }) => edits.hasExitLeft(drawing.value, findCell(drawing.value.nodes, cell.id) ?? {}),
      validateConnection: ({ edge, sourceCell, targetCell }) =>
        edits.canLink(drawing.value, { source: sourceCell?.id ?? '', target: targetCell?.id ?? '' }, edge?.id),
    },
  })
  canvas.graph.use(new Snapline({ enabled: true }))
  canvas.graph.use(new Selection({ enabled: true, rubberband: true, modifiers: 'shift' }))
  return canvas
}

function followPointer(canvas: Canvas, studio: Studio) {
  const { graph } = canvas
  const { drawing, draw } = studio
  graph.on('node:moved', () => {
    const places = new Map<string, Point>()
    for (const node of drawing.value.nodes) {
      const [shown, stored] = [graph.getCellById(idOf(node))?.getBBox(), boxOf(node)]
      if (shown && (shown.x !== stored.x || shown.y !== stored.y)) places.set(idOf(node), { x: shown.x, y: shown.y })
    }
    if (!places.size) return
    const { nodes, edges } = edits.moved(drawing.value, places)
    const node = places.size === 1 ? nodes.find((one) => places.has(idOf(one))) : undefined
    const isLoose = node && !edges.some((edge) => [nodeAt(edge, 'source'), nodeAt(edge, 'target')].includes(idOf(node)))
    if (!isLoose || !canvas.edgeUnder(boxOf(node))) return draw({ nodes, edges })
    draw(edits.dropped({ nodes: nodes.filter((one) => one !== node), edges }, node, (box) => canvas.edgeUnder(box)))
  })
  graph.on('edge:connected', ({ edge, isNew }) => {
    const link = linkOf(edge)
    if (!isNew) return draw(edits.relinked(drawing.value, edge.id, link))
    // X6 is still finishing with its own edge, which the drawing's replaces.
    queueMicrotask(() => {
      edge.remove()
      draw(edits.linked(drawing.value, link))
    })
  })
  graph.on('edge:change:vertices', ({ edge, options }) => {
    if (!options.ui) return
    const next = edits.changed(drawing.value, edge.id, (stored) => bent(stored, edge.getVertices()))
    draw(next, `bend:${edge.id}`)
  })
  graph.on('card:remove', (id: string) => draw(edits.removed(drawing.value, [id])))
}

function followKeyboard(graph: Graph, { selection, sought, inspect, openedByKey }: Studio) {
  graph.on('card:focus', (id: string) => ([selection.value, sought.value] = [[id], { id }]))
  graph.on('card:open', (id: string) => {
    inspect(id)
    openedByKey.value++
  })
}

/** X6 reports a tap as the finger lifts. The browser's own click follows, and would press what has opened there since. */
function swallowLateClick(event: TouchEvent) {
  if (event.cancelable && (event.target as Element).closest('.x6-cell')) event.preventDefault()
}

function offerEdgeTools(graph: Graph, { drawing, draw, editable }: Studio) {
  function equip(edge: Edge, hovered: boolean) {
    if (!editable.value || !findCell(drawing.value.edges, edge.id)) return
    const onClick = () => draw(edits.removed(drawing.value, [edge.id]))
    // Beside the line, so that a click meant to select the edge does not delete it.
    if (!hovered) edge.removeTool('button-remove')
    else if (!edge.hasTool('button-remove'))
      edge.addTools({ name: 'button-remove', args: { distance: 0.3, offset: 13, onClick } })
  }
  graph.on('edge:mouseenter', ({ edge }) => equip(edge, true))
  graph.on('edge:mouseleave', ({ edge }) => equip(edge, false))
  graph.on('edge:unselected', ({ edge }) => edge.removeTools())
  graph.on('edge:selected', ({ edge }) => {
    if (!editable.value) return
    edge.addTools([
      { name: 'vertices', args: HANDLE },
      { name: 'source-arrowhead', args: END_HANDLE },
      { name: 'target-arrowhead', args: END_HANDLE },
    ])
  })
}

export function makeBoard(container: HTMLElement, studio: Studio) {
  const canvas = makeCanvas(container, studio)
  const { graph } = canvas
  followPointer(canvas, studio)
  followKeyboard(graph, studio)
  offerEdgeTools(graph, studio)

  container.addEventListener('touchend', swallowLateClick)

  let echoing = false
  graph.on('selection:changed', ({ selected }) => {
    if (!echoing) studio.selection.value = selected.map((cell) => cell.id)
  })
  graph.on('cell:click', ({ cell }) => {
    studio.panel.value = 'cell'
    // The drawer may cover what was clicked.
    if (cell.isNode()) studio.sought.value = { id: cell.id }
  })

  const dnd = new Dnd({
    target: graph,
    // The drawing gets the node, and the canvas follows the drawing.
    validateNode(dropped) {
      const node = edits.newNode(dropped.shape, dropped.getData<Card>().title, dropped.position())
      studio.draw(edits.dropped(studio.drawing.value, node, (box) => canvas.edgeUnder(box)))
      studio.selection.value = [idOf(node)]
      return false
    },
  })

  return {
    canvas,
    drag: (card: Card, event: MouseEvent) => dnd.start(graph.createNode({ shape: card.shape, data: card }), event),
    showSelection(ids: string[]) {
      const shown = graph.getSelectedCells().map((cell) => cell.id)
      if (shown.join() === ids.join()) return
      echoing = true
      graph.resetSelection(ids.filter((id) => graph.hasCell(id)))
      echoing = false
    },
    dispose() {
      dnd.dispose()
      graph.dispose()
    },
  }
}

export type Board = ReturnType<typeof makeBoard>
