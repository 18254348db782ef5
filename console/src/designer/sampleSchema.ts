import { isExact, objectOf, type Json, type JsonObject } from '@/api/json'
import { isGroup, parsedCondition, type Clause, type Comparison } from '@/graph/conditions'
import { dataOf, type Drawing } from '@/graph/drawing'

const comparisons = (clause: Clause | null | undefined): Comparison[] =>
  !clause ? [] : isGroup(clause) ? clause.parts.flatMap(comparisons) : [clause]

function typeOf(value: Json | undefined): string {
  if (Array.isArray(value)) return typeOf(value[0])
  return isExact(value) ? 'number' : typeof value === 'boolean' ? 'boolean' : 'string'
}

function withField(schema: JsonObject, [name, ...rest]: string[], type: string): JsonObject {
  if (name === undefined) return schema.type ? schema : { type }
  const properties = objectOf(schema.properties)
  return { type: 'object', properties: { ...properties, [name]: withField(objectOf(properties[name]), rest, type) } }
}

/** For free-form data, a form of the fields that the conditions compare. */
export function sampleSchema({ nodes, edges }: Drawing): JsonObject {
  return [...edges.map((edge) => dataOf(edge).condition), ...nodes.map((node) => dataOf(node).skipWhen)]
    .flatMap((condition) => (condition ? comparisons(parsedCondition(condition)?.group) : []))
    .filter(({ field, value }) => !field.startsWith('$') && value !== null)
    .reduce((schema, { field, value }) => withField(schema, field.split('.'), typeOf(value)), {
      type: 'object',
      properties: {},
    } as JsonObject)
}
