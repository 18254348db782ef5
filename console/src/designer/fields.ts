/** The fields that a request's data is known to have. */
import { objectOf, textOf, type Json, type JsonObject } from '@/api/json'
import { choicesOf } from '@/forms/schema'
import type { DirectoryKind } from '@/shared/directory'

const DEEPEST = 4
const DIRECTORY = new Map<unknown, DirectoryKind>([
  ['user', 'user'],
  ['department', 'dept'],
])

export interface Field {
  path: string
  steps: string[]
  title: string
  /** A JSON Schema type, `date` or `date-time`; empty when unknown. */
  type: string
  choices: { value: Json; label: string }[]
  /** What its value, or each item of its list, is the id of. */
  directory?: DirectoryKind
}

function resolved(root: JsonObject, schema: Json | undefined): JsonObject {
  const own = objectOf(schema)
  const steps = textOf(own.$ref).split('/').slice(1)
  return steps.length ? { ...steps.reduce((part, step) => objectOf(part[step]), root), ...own } : own
}

export function fieldsOf(root: JsonObject, schema = resolved(root, root), above: Field[] = []): Field[] {
  return Object.entries(objectOf(schema.properties)).flatMap(([name, stated]) => {
    const part = resolved(root, stated)
    const parent = above.at(-1)
    const title = textOf(part.title) || name
    const isDate = part.format === 'date' || part.format === 'date-time'
    const item = part.items ? resolved(root, part.items) : part
    const field = {
      steps: [...(parent?.steps ?? []), name],
      path: parent ? `${parent.path}.${name}` : name,
      title: parent ? `${parent.title} / ${title}` : title,
      type: textOf(isDate ? part.format : [part.type].flat().find((type) => type !== 'null')),
      choices: choicesOf(item),
      directory: DIRECTORY.get(item.format),
    }
    return [field, ...(above.length < DEEPEST ? fieldsOf(root, part, [...above, field]) : [])]
  })
}

export const fieldOptions = (fields: Field[]) => fields.map((field) => ({ value: field.path, label: field.title }))
