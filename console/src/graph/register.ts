/** Teaches X6 our shapes. */
import { connectorPresets, Graph, Point, type EdgeView, type PointLike } from '@antv/x6'
import { register } from '@antv/x6-vue-shape'

import { defaultSize, SIDES, type Side } from './drawing'
import NodeCard from './NodeCard.vue'
import { SHAPES } from './shapes'

export const LINE = '#9aa3b1'
const OUTWARD: Record<Side, PointLike> = {
  top: { x: 0, y: -1 },
  right: { x: 1, y: 0 },
  bottom: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
}

const PORT = { circle: { r: 4, magnet: true, fill: '#C2C8D5', stroke: '#C2C8D5' } }
const ports = {
  groups: Object.fromEntries(SIDES.map((side) => [side, { position: side, attrs: PORT }])),
  items: SIDES.map((side) => ({ id: side, group: side })),
}

function beyond(point: PointLike, port: string | undefined, distance: number) {
  const outward = OUTWARD[port as Side] ?? { x: 0, y: 0 }
  return new Point(point.x + outward.x * distance, point.y + outward.y * distance)
}

/** X6's own smooth connector ignores ports. This one leaves and enters each node squarely. */
function smooth(this: EdgeView, from: PointLike, port: PointLike, bends: PointLike[]) {
  const [out, into] = [this.cell.getSourcePortId(), this.cell.getTargetPortId()]
  // The arrow stops short of the port's dot.
  const to = beyond(port, into, 3)
  if (bends.length) {
    const route = [beyond(from, out, 14), ...bends, beyond(to, into, 18)]
    return connectorPresets.rounded.call(this, from, to, route, { radius: 28 }, this)
  }
  const gap = out === 'top' || out === 'bottom' ? Math.abs(to.y - from.y) : Math.abs(to.x - from.x)
  const pull = out === into ? 70 : Math.min(Math.max(gap * 0.6, 24), 120)
  const [first, second] = [beyond(from, out, pull), beyond(to, into, pull)]
  return `M ${from.x} ${from.y} C ${first.x} ${first.y} ${second.x} ${second.y} ${to.x} ${to.y}`
}

let done = false

export function registerShapes() {
  if (done) return
  done = true
  for (const shape of Object.keys(SHAPES)) register({ shape, component: NodeCard, ...defaultSize(shape), ports })
  Graph.registerConnector('wf-smooth', smooth)
  // X6's own anchors measure the page, which lays the whole graph out again for every edge.
  Graph.registerAnchor('wf-port', (view, magnet) => {
    const { center, width, height } = view.cell.getBBox()
    const outward = OUTWARD[magnet.getAttribute('port') as Side] ?? { x: 0, y: 0 }
    return center.translate((outward.x * width) / 2, (outward.y * height) / 2)
  })
  Graph.registerEdge('wf-edge', {
    inherit: 'edge',
    zIndex: 0,
    attrs: {
      wrap: { strokeWidth: 16 },
      line: { stroke: LINE, strokeWidth: 1.5, targetMarker: { name: 'block', width: 8, height: 8 } },
    },
  })
}
