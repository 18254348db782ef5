/** What a JSON Schema says about how to show and ask for a value. */
import { isObject, listOf, objectOf, stringifyJson, textOf, type Json, type JsonObject } from '@/api/json'
import { same } from '@/shared/merging'

const PICKED = ['user', 'department', 'attachment'] as const
const TEXT_FORMATS = [...PICKED, 'multiline', 'date', 'date-time', 'email'] as const
const PLAIN_TYPES = ['number', 'integer', 'boolean'] as const

export type Kind =
  | (typeof TEXT_FORMATS)[number]
  | (typeof PLAIN_TYPES)[number]
  | `${(typeof PICKED)[number]}s`
  | 'text'
  | 'choice'
  | 'choices'
  | 'list'
  | 'group'
  | 'any'

export interface Field {
  name: string
  title: string
  schema: JsonObject
  required: boolean
}

function follow(root: JsonObject, ref: string): Json | undefined {
  const steps = decodeURIComponent(ref).split('/').slice(1)
  const names = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
  return names.reduce<Json | undefined>((at, name) => (Array.isArray(at) ? at[Number(name)] : objectOf(at)[name]), root)
}

function united(one: JsonObject, other: JsonObject): JsonObject {
  const properties = { ...objectOf(one.properties), ...objectOf(other.properties) }
  const required = [...listOf(one.required), ...listOf(other.required)]
  return {
    ...one,
    ...other,
    ...(Object.keys(properties).length && { properties }),
    ...(required.length && { required }),
  }
}

/** The schema with `$ref` and `allOf` worked in, all the way down. Where it refers to itself, any value will do. */
export function flattened(root: JsonObject, schema: Json | undefined = root, open: string[] = []): JsonObject {
  const { $ref, allOf, ...own } = objectOf(schema)
  const below = (part: Json | undefined) => flattened(root, part ?? {}, open)
  if (isObject(own.items)) own.items = below(own.items)
  if (isObject(own.properties)) own.properties = mapValues(own.properties, below)
  const ref = textOf($ref)
  const referred = ref && !open.includes(ref) ? [flattened(root, follow(root, ref) ?? {}, [...open, ref])] : []
  return [...referred, ...listOf(allOf).map(below), own].reduce(united)
}

const mapValues = (object: JsonObject, change: (value: Json | undefined) => Json) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]))

/** An object's fields. `x-order` keeps their order where keys get sorted, as they do in a package. */
export function fieldsOf(schema: JsonObject): Field[] {
  const properties = objectOf(schema.properties)
  const ordered = listOf(schema['x-order']).map(textOf)
  const names = new Set([...ordered.filter((name) => Object.hasOwn(properties, name)), ...Object.keys(properties)])
  return [...names].map((name) => {
    const part = objectOf(properties[name])
    return { name, title: textOf(part.title) || name, schema: part, required: listOf(schema.required).includes(name) }
  })
}

export const computedNames = (schema: JsonObject) =>
  fieldsOf(schema).flatMap((field) => (field.schema['x-computed'] ? field.name : []))

export function withoutFields(schema: JsonObject, names: string[]): JsonObject {
  const properties = Object.entries(objectOf(schema.properties)).filter(([name]) => !names.includes(name))
  const required = listOf(schema.required).filter((name) => !names.includes(textOf(name)))
  return { ...schema, properties: Object.fromEntries(properties), required }
}

/** The declared fields, then those that only the data has. */
export function fieldsWith(schema: JsonObject, data: JsonObject): Field[] {
  const extra = Object.keys(data).filter((name) => !Object.hasOwn(objectOf(schema.properties), name))
  return [...fieldsOf(schema), ...extra.map((name) => ({ name, title: name, schema: {}, required: false }))]
}

export function choicesOf(schema: JsonObject): { value: Json; label: string }[] {
  const listed = listOf(schema.enum).map((value): JsonObject => ({ const: value }))
  const options = listed.length ? listed : listOf(schema.oneOf ?? schema.anyOf).map(objectOf)
  if (options.some((option) => option.const === undefined)) return []
  return options.flatMap(({ const: value = null, title }) =>
    value === null ? [] : { value, label: textOf(title) || textOf(value) || stringifyJson(value) },
  )
}

export function kindOf(schema: JsonObject): Kind {
  const types = [schema.type ?? (schema.properties ? 'object' : [])].flat().filter((type) => type !== 'null')
  const type = types.length === 1 ? types[0] : undefined
  if (choicesOf(schema).length) return 'choice'
  if (type === 'string') return TEXT_FORMATS.find((format) => format === schema.format) ?? 'text'
  if (type === 'object') return fieldsOf(schema).length ? 'group' : 'any'
  if (type !== 'array') return PLAIN_TYPES.find((plain) => plain === type) ?? 'any'
  const item = kindOf(objectOf(schema.items))
  return item === 'user' || item === 'department' || item === 'attachment' || item === 'choice' ? `${item}s` : 'list'
}

/** The value with the defaults of each object that `before` did not have, as the server will fill them. */
export function withNewDefaults(schema: JsonObject, value: Json, before?: Json): Json {
  if (Array.isArray(value)) {
    // A row is added with its defaults, and removing one moves the others.
    if (Array.isArray(before) && before.length !== value.length) return value
    return value.map((item, index) => withNewDefaults(objectOf(schema.items), item, listOf(before)[index]))
  }
  if (!isObject(value)) return value
  const filled = fieldsOf(schema).flatMap(({ name, schema: part }) => {
    const own = value[name]
    if (own !== undefined) return [[name, withNewDefaults(part, own, objectOf(before)[name])]]
    return isObject(before) || part.default === undefined ? [] : [[name, part.default]]
  })
  return { ...value, ...Object.fromEntries(filled) }
}

export const withDefaults = (schema: JsonObject, data: JsonObject = {}) => objectOf(withNewDefaults(schema, data))

export { same }

/** The merge patch that turns one object into the other. */
export function mergePatch(before: JsonObject, after: JsonObject): JsonObject {
  const changed = Object.keys({ ...before, ...after }).filter((name) => !same(before[name], after[name]))
  return Object.fromEntries(
    changed.map((name) => {
      const [old, now] = [before[name], after[name] ?? null]
      return [name, isObject(old) && isObject(now) ? mergePatch(old, now) : now]
    }),
  )
}

/** Whether a field is asked for by several controls, which its label names together. */
export const isGrouped = (schema: JsonObject) => ['boolean', 'attachment', 'attachments'].includes(kindOf(schema))
