/** What the designer edits, and its undo history. A draft is never changed in place. */
import { computed, shallowRef } from 'vue'
import type { Schemas } from '@/api/client'
import { objectOf, type JsonObject } from '@/api/json'
import { readDrawing, type Drawing } from '@/graph/drawing'
import { drawable } from '@/graph/layout'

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

/** The specification that publishing would make of it. */
export const specificationOf = ({ options, drawing }: Draft): JsonObject => ({
  schema_version: 1,
  input_type: { kind: 'OBJECT' },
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
    undo: () => travel(past, future),
    redo: () => travel(future, past),
  }
}
