/** What the designer edits, and its undo history. A draft is never changed in place. */
import { computed, shallowRef } from 'vue'
import type { Schemas } from '@/api/client'
import { objectOf, type JsonObject } from '@/api/json'
import { readDrawing, type Drawing } from '@/graph/drawing'
import { drawable } from '@/graph/layout'
import tables from '@/graph/tables.json'
import { same } from '@/shared/merging'

const UNDO_STEPS = 200
const TYPING_PAUSE_MS = 1000

export interface Draft {
  name: string
  description: string
  category: string | null
  drawing: Drawing
  /** The specification without its graph. */
  options: JsonObject
}

export const draftOf = (design: Schemas['Design']): Draft => ({
  name: design.name,
  description: design.description,
  category: design.category,
  drawing: drawable(readDrawing(design.definitionJson)),
  options: objectOf(design.options),
})

export const sameDraft = (one: Draft, other: Draft) =>
  same({ ...one, drawing: { ...one.drawing } }, { ...other, drawing: { ...other.drawing } })

/** The specification that publishing would make of it. */
export const specificationOf = ({ options, drawing }: Draft): JsonObject => ({
  ...tables.draftDefaults,
  ...options,
  body: { ...objectOf(options.body), graph: { ...drawing } },
})

export function useHistory<T>(first: T) {
  const current = shallowRef(first)
  const past = shallowRef<T[]>([])
  const future = shallowRef<T[]>([])
  let latest = { topic: '', at: 0 }

  /** Changes on one `topic` in quick succession, such as keystrokes, are undone together. */
  function commit(next: T, topic = '') {
    const continues = topic && topic === latest.topic && Date.now() - latest.at < TYPING_PAUSE_MS
    if (!continues) past.value = [...past.value, current.value].slice(-UNDO_STEPS)
    latest = { topic, at: Date.now() }
    future.value = []
    current.value = next
  }

  function travel(from: typeof past, to: typeof past) {
    if (!from.value.length) return
    to.value = [...to.value, current.value]
    current.value = from.value.at(-1)
    from.value = from.value.slice(0, -1)
    latest.topic = ''
  }

  return {
    current: computed<T>(() => current.value),
    canUndo: computed(() => past.value.length > 0),
    canRedo: computed(() => future.value.length > 0),
    commit,
    /** Finishes the latest change, so that one undo takes back both. */
    amend: (next: T) => void (current.value = next),
    /** Starts afresh, with nothing to undo. */
    reset: (next: T) => void ([current.value, past.value, future.value, latest.topic] = [next, [], [], '']),
    undo: () => travel(past, future),
    redo: () => travel(future, past),
  }
}
