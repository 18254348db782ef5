import { objectOf, type JsonObject } from '@/api/json'
import { fieldsOf, fieldsWith, flattened, type Field } from './schema'

export type Permissions = Record<string, 'read' | 'hidden' | 'write' | 'required'>

function objectSchema(fields: Field[]): JsonObject {
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, field.schema])),
    required: fields.filter((field) => field.required).map((field) => field.name),
    'x-order': fields.map((field) => field.name),
  }
}

/** A step's view of a request: the schema of what its people may write, and the names that they only read. */
export function atStep(schema: JsonObject, stepForm: JsonObject, permissions: Permissions, data: JsonObject) {
  const own = new Map(fieldsOf(flattened(stepForm)).map((field) => [field.name, field]))
  const general = fieldsWith(flattened(schema), { ...data, ...objectOf(permissions) })
  const fields = [...general.filter((field) => !own.has(field.name)), ...own.values()]
  const isWritable = ({ name }: Field) => permissions[name] === 'write' || permissions[name] === 'required'
  // Computed fields stand among the writable ones too, so that an edit shows its effect.
  const writable = fields
    .filter((field) => isWritable(field) || (field.schema['x-computed'] && permissions[field.name] !== 'hidden'))
    .map((field) => ({ ...field, required: field.required || permissions[field.name] === 'required' }))
  const readable = fields.filter(({ name }) => !Object.hasOwn(permissions, name) || permissions[name] === 'read')
  return {
    writable: writable.some(isWritable) ? objectSchema(writable) : undefined,
    readable: readable.map(({ name }) => name),
  }
}
