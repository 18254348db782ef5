/** Empty boxes and defaults. The server fills in the default of a field that is left out, so the form must agree. */
import type { Json, JsonObject } from '@/api/json'
import { kindOf } from './schema'

export const isBlank = (value: Json | undefined) =>
  value === undefined ||
  value === null ||
  (typeof value === 'string' && !value.trim()) ||
  (Array.isArray(value) && !value.length)

/**
 * What an emptied box holds. A field with a default is sent as empty, so that the default does not come back. Where
 * its type has no empty value, this is undefined and the form asks for a value.
 */
export function emptied(schema: JsonObject): Json | undefined {
  if (schema.default === undefined) return undefined
  const types = [schema.type].flat()
  if (types.includes('null')) return null
  if (types.includes('array')) return schema.minItems ? undefined : []
  const isFreeText = ['text', 'multiline'].includes(kindOf(schema)) && (schema.format ?? 'multiline') === 'multiline'
  return isFreeText && !schema.minLength && !schema.pattern ? '' : undefined
}
