/** What the toolbar and the keyboard do. */
import { useEventListener } from '@vueuse/core'
import { shallowRef } from 'vue'

import {
  boxOf,
  defaultSize,
  findCell,
  idOf,
  isGateway,
  outgoing,
  type Box,
  type Drawing,
  type Point,
} from '@/graph/drawing'
import { t as graphText } from '@/graph/messages'
import type { Shape } from '@/graph/shapes'

import * as edits from './edits'
import type { Studio } from './studio'

const ARROWS: Record<string, Point> = {
  arrowleft: { x: -10, y: 0 },
  arrowright: { x: 10, y: 0 },
  arrowup: { x: 0, y: -10 },
  arrowdown: { x: 0, y: 10 },
}

/** It outlives a page, so that steps can be carried from one definition to another. */
const clipboard = shallowRef<Drawing>()

export function makeCommands(studio: Studio) {
  const { drawing, draw, selection } = studio
  const selectedNodes = () => drawing.value.nodes.filter((node) => selection.value.includes(idOf(node)))

  /**
   * Adds a step after the selected one, into the selected edge, or else before the end. Where none of these says where,
   * it stands alone near `place`, clear of every edge.
   */
  function add(shape: Shape, place: Point, edgeUnder: (box: Box) => string | undefined) {
    const [id = ''] = selection.value
    const selected = findCell(drawing.value.nodes, id)
    const before = shape === 'wf-start' || selected?.shape === 'wf-end' ? undefined : selected
    const branches = isGateway(before) || before?.shape === 'wf-parallel' || shape === 'wf-end'
    const onward = before ? outgoing(drawing.value, id)[0] : edits.lastEdge(drawing.value)
    const edge = findCell(drawing.value.edges, id) ?? (branches ? undefined : onward)
    const box = before && boxOf(before)
    const wanted = box ? { x: box.x, y: box.y + box.height + 60 } : place
    const isCrossed = (at: Point) => Boolean(edgeUnder({ ...at, ...defaultSize(shape) }))
    const node = edits.newNode(shape, graphText(shape), edits.freePlace(drawing.value, wanted, isCrossed))
    const added = edits.withNode(drawing.value, node)
    const link = { source: id, target: idOf(node) }
    if (edge && shape !== 'wf-start') draw(edits.spliced(drawing.value, edge, node))
    else draw(before && edits.canLink(added, link) ? edits.linked(added, link) : added)
    studio.inspect(idOf(node))
  }

  function paste() {
    if (!clipboard.value?.nodes.length || !studio.editable.value) return
    const copy = (clipboard.value = edits.duplicate(clipboard.value))
    draw({ nodes: [...drawing.value.nodes, ...copy.nodes], edges: [...drawing.value.edges, ...copy.edges] })
    selection.value = copy.nodes.map(idOf)
  }

  function remove() {
    const rest = edits.removed(drawing.value, selection.value)
    if (rest.nodes.length < drawing.value.nodes.length || rest.edges.length < drawing.value.edges.length) draw(rest)
  }

  function nudge(by: Point) {
    const places = selectedNodes().map((node) => [idOf(node), { x: boxOf(node).x + by.x, y: boxOf(node).y + by.y }])
    if (places.length) draw(edits.moved(drawing.value, new Map(places as [string, Point][])), 'nudge')
  }

  return {
    add,
    paste,
    remove,
    nudge,
    copy: () => (clipboard.value = edits.excerpt(drawing.value, selection.value)),
    canPaste: () => Boolean(clipboard.value?.nodes.length),
    selectAll: () => (selection.value = drawing.value.nodes.map(idOf)),
  }
}

export function useShortcuts(studio: Studio, save: () => void) {
  const commands = makeCommands(studio)
  const { undo, redo } = studio.history
  const onCanvas: Record<string, () => unknown> = {
    'mod+c': commands.copy,
    'mod+x': () => [commands.copy(), commands.remove()],
    'mod+v': commands.paste,
    'mod+a': commands.selectAll,
    delete: commands.remove,
    backspace: commands.remove,
    escape: () => (studio.selection.value = []),
    ...Object.fromEntries(Object.entries(ARROWS).map(([key, by]) => [key, () => commands.nudge(by)])),
  }
  const outsideText: Record<string, () => unknown> = { 'mod+z': undo, 'mod+shift+z': redo, 'mod+y': redo }

  useEventListener('keydown', (event) => {
    const target = event.target as Element
    const modifiers = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.shiftKey ? 'shift+' : ''}`
    const keys = modifiers + event.key?.toLowerCase()
    const action =
      (keys === 'mod+s' && save) ||
      (target.closest('[data-canvas]') && onCanvas[keys]) ||
      (studio.editable.value && !target.closest('input, textarea, [role=dialog]') && outsideText[keys])
    if (!action) return
    event.preventDefault()
    // The step that has the focus may be about to go.
    if (['delete', 'backspace', 'mod+x', 'escape'].includes(keys)) target.closest<HTMLElement>('[data-canvas]')?.focus()
    action()
  })
}
