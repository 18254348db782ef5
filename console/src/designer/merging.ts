/** Joins two people's changes to one draft. A step, a connection or a setting is taken whole from one of them. */
import { objectOf, patched, type Json, type JsonObject } from '@/api/json'
import { idOf, nodeAt, type Cell } from '@/graph/drawing'
import { same } from '@/shared/merging'

import type { Draft } from './draft'

export type Side = 'mine' | 'theirs'

/** A step, a connection, or one of the process's settings. */
interface Part {
  of: 'node' | 'edge' | 'header' | 'option' | 'setting'
  id: string
  value: Json | undefined
}

export interface Change extends Part {
  kind: 'added' | 'removed' | 'changed' | 'moved'
  /** The keys of a cell's data that differ. */
  keys: string[]
  /** Whether the other side changed it too, in another way. */
  clashes: boolean
}

type Parts = Map<string, Part>

const isCell = (part: Part) => part.of === 'node' || part.of === 'edge'
const keyOf = (of: Part['of'], id: string, repeat = 0) => JSON.stringify([of, id, repeat])

function partsOf({ drawing, options: { settings, ...options }, ...header }: Draft): Parts {
  const parts: Parts = new Map()
  function add(of: Part['of'], id: string, value: Json | undefined) {
    let repeat = 0
    while (parts.has(keyOf(of, id, repeat))) repeat++
    parts.set(keyOf(of, id, repeat), { of, id, value })
  }
  for (const entry of Object.entries(header)) add('header', ...entry)
  for (const entry of Object.entries(options)) add('option', ...entry)
  for (const entry of Object.entries(objectOf(settings))) add('setting', ...entry)
  for (const node of drawing.nodes) add('node', idOf(node), node)
  for (const edge of drawing.edges) add('edge', idOf(edge), edge)
  return parts
}

function draftFrom(parts: Part[]): Draft {
  const all = (of: Part['of']) => parts.filter((part) => part.of === of)
  const object = (of: Part['of']): JsonObject => Object.fromEntries(all(of).map(({ id, value }) => [id, value]))
  const cells = (of: Part['of']) => all(of).map(({ value }) => value as Cell)
  return {
    ...(object('header') as Pick<Draft, 'name' | 'description' | 'category'>),
    options: patched(object('option'), { settings: all('setting').length ? object('setting') : undefined }),
    drawing: { nodes: cells('node'), edges: cells('edge') },
  }
}

/** A part without its place and looks. */
function meaningOf(part: Part | undefined): Json | undefined {
  if (!part || !isCell(part)) return part?.value
  const cell = objectOf(part.value)
  return {
    shape: cell.shape,
    data: objectOf(cell.data),
    source: nodeAt(cell, 'source'),
    target: nodeAt(cell, 'target'),
  }
}

const agree = (one: Part | undefined, other: Part | undefined) => same(meaningOf(one), meaningOf(other))

/** The chosen part, at the place where the other side moved it, unless the chosen side moved it too. */
function withLayout(chosen: Part | undefined, other: Part | undefined, base: Part | undefined): Part | undefined {
  if (!chosen || !other || !base || !isCell(chosen)) return chosen
  const looks = (part: Part) => patched(objectOf(part.value), { shape: undefined, data: undefined })
  const ends = (part: Part) => [nodeAt(looks(part), 'source'), nodeAt(looks(part), 'target')]
  if (!same(looks(chosen), looks(base)) || !same(ends(chosen), ends(other))) return chosen
  const { shape, data } = objectOf(chosen.value)
  return { ...chosen, value: patched(objectOf(other.value), { shape, data }) }
}

const endsOf = (part: Part | undefined) =>
  part?.of === 'edge'
    ? (['source', 'target'] as const).map((end) => keyOf('node', nodeAt(objectOf(part.value), end)))
    : []

/** The steps that one side deleted while the other changed them or connected something to them. */
function contestedNodes(base: Parts, one: Parts, other: Parts): string[] {
  const touched = [...other].filter(([key, part]) => !agree(part, base.get(key)))
  return touched
    .flatMap(([key, part]) => (part.of === 'node' ? [key] : endsOf(part)))
    .filter((key) => base.has(key) && other.has(key) && !one.has(key))
}

function changeOf(before: Part | undefined, after: Part | undefined, clashes: boolean): Change[] {
  const part = after ?? before
  if (!part || same(before?.value, after?.value)) return []
  const [old, now] = [objectOf(objectOf(before?.value).data), objectOf(objectOf(after?.value).data)]
  const kind = !isCell(part)
    ? 'changed'
    : !before
      ? 'added'
      : !after
        ? 'removed'
        : agree(before, after)
          ? 'moved'
          : 'changed'
  const keys = kind === 'changed' ? Object.keys({ ...old, ...now }).filter((key) => !same(old[key], now[key])) : []
  return [{ ...part, kind, keys, clashes }]
}

/** The merged draft, in which `winner` settles each clash, and what the other side changed. */
export function merged(baseDraft: Draft, myDraft: Draft, theirDraft: Draft, winner: Side = 'mine') {
  const [base, mine, theirs] = [partsOf(baseDraft), partsOf(myDraft), partsOf(theirDraft)]
  const contested = new Set([...contestedNodes(base, mine, theirs), ...contestedNodes(base, theirs, mine)])
  const parts: Part[] = []
  const changes: Change[] = []
  for (const key of new Set([...theirs.keys(), ...mine.keys(), ...base.keys()])) {
    const [old, my, their] = [base.get(key), mine.get(key), theirs.get(key)]
    const followsNode = [key, ...endsOf(my), ...endsOf(their)].some((one) => contested.has(one))
    const clashes = !agree(my, their) && (followsNode || (!agree(my, old) && !agree(their, old)))
    const takesMine = clashes ? winner === 'mine' : agree(their, old)
    const part = takesMine ? withLayout(my, their, old) : withLayout(their, my, old)
    if (part) parts.push(part)
    changes.push(...changeOf(old, their, clashes))
  }
  return { draft: draftFrom(parts), changes, clashes: contested.size > 0 || changes.some((change) => change.clashes) }
}
