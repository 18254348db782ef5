/** The fields that a request's data is known to have. */
import { objectOf, textOf, type Json, type JsonObject } from '@/api/json'
import { choicesOf } from '@/forms/schema'

const DEEPEST = 4

export interface Field {
  path: string
  title: string
  /** A JSON Schema type, `date` or `date-time`; empty when unknown. */
  type: string
  choices: Json[]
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
    const field = {
      path: parent ? `${parent.path}.${name}` : name,
      title: parent ? `${parent.title} / ${title}` : title,
      type: textOf(isDate ? part.format : [part.type].flat().find((type) => type !== 'null')),
      choices: choicesOf(part.items ? resolved(root, part.items) : part).map((choice) => choice.value),
    }
    return [field, ...(above.length < DEEPEST ? fieldsOf(root, part, [...above, field]) : [])]
  })
}

export const fieldOptions = (fields: Field[]) => fields.map((field) => ({ value: field.path, label: field.title }))
