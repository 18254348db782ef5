/** Carries the renames of the input's fields through the rest of the draft. The server knows where fields are named. */
import { watch } from 'vue'

import { api } from '@/api/client'
import { objectOf, patched } from '@/api/json'
import { readDrawing } from '@/graph/drawing'

import { specificationOf } from './draft'
import { fieldsOf } from './fields'
import type { Studio } from './studio'

export function useRenaming({ design, draft, schema, history }: Studio) {
  const paths = () => fieldsOf(schema.value ?? {}).map((field) => field.steps)
  const startsWith = (path: string[], head: string[]) => head.every((name, index) => path[index] === name)
  /** The fields that the draft's settings may name, under the names that they have there and in the form. */
  let fields: { was: string[]; now: string[] }[] = []

  // A new field that passes through the name of a deleted one must not inherit its conditions.
  const forgetDeleted = () => (fields = fields.filter(({ now }) => paths().some((path) => startsWith(path, now))))
  watch(schema, forgetDeleted, { flush: 'post' })

  const begin = () => (fields = paths().map((path) => ({ was: path, now: path })))

  function note(from: string[], to: string[]) {
    for (const field of fields) if (startsWith(field.now, from)) field.now = [...to, ...field.now.slice(from.length)]
  }

  async function carry() {
    const renames = fields
      .filter(({ was, now }) => was.at(-1) !== now.at(-1))
      .map(({ was, now }) => ({ path: was, name: now.at(-1) ?? '' }))
    if (!renames.length) return
    const { specification } = await api.post('/v1/workflow-definitions/{definition_id}/rename-fields', {
      path: { definition_id: design.value.id },
      body: { specification: specificationOf(draft.value), renames },
    })
    const { graph, ...body } = objectOf(objectOf(specification).body)
    const { options } = draft.value
    const changes = { settings: objectOf(specification).settings, body: options.body && body }
    history.amend({ ...draft.value, drawing: readDrawing(graph), options: patched(options, changes) })
    begin()
  }

  return { begin, note, carry }
}
