/** JSON Forms addresses data by dotted paths, so a name such as "No. of days" is spelt without punctuation for it. */
import { isObject, type Json, type JsonObject } from '@/api/json'

import { fieldsOf } from './schema'

export const encodeKey = (name: string) => `_${name.replace(/[^A-Za-z0-9]/g, (mark) => `_${mark.charCodeAt(0)}_`)}`
export const decodeKey = (key: string) =>
  key.slice(1).replace(/_(\d+)_/g, (_, code) => String.fromCharCode(Number(code)))

function renamed(value: Json | undefined, rename: (key: string) => string): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => renamed(item, rename) ?? null)
  if (!isObject(value)) return value
  const stated = Object.entries(value).filter(([, part]) => part !== undefined)
  return Object.fromEntries(stated.map(([key, part]) => [rename(key), renamed(part, rename)]))
}

export const encodeData = (value: Json | undefined) => renamed(value, encodeKey)
export const decodeData = (value: Json | undefined) => renamed(value, decodeKey)

/** A flattened schema for the encoded data. The original stays under `x-source`. */
export function encodeSchema(schema: JsonObject): JsonObject {
  const fields = fieldsOf(schema)
  return {
    'x-source': schema,
    type: 'object',
    readOnly: schema.readOnly,
    items: isObject(schema.items) ? encodeSchema(schema.items) : undefined,
    required: fields.filter((field) => field.required).map((field) => encodeKey(field.name)),
    properties: Object.fromEntries(
      fields.map(({ name, title, schema }) => [encodeKey(name), { ...encodeSchema(schema), title }]),
    ),
  }
}
