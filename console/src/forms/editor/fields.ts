/** Edits to a form's schema. Keywords that the editor has no box for are kept. */
import { listOf, objectOf, patched, textOf, type JsonObject } from '@/api/json'
import { same } from '@/shared/merging'
import { t } from '../messages'
import { choicesOf, fieldsOf, kindOf, type Field, type Kind } from '../schema'
import { nameFrom } from './naming'

export type Template = Exclude<Kind, 'any'> | 'amount' | 'table'

/** The one field that a new group or table starts with. */
export const FIRST_PART = 'text'

const formatted = (format: string) => ({ type: 'string', format })
const listOfKind = (items: JsonObject) => ({ type: 'array', items })
const options = () => ({ type: 'string', enum: [1, 2].map((n) => t('option', { n })) })
const group = () => ({ type: 'object', properties: { [FIRST_PART]: { type: 'string', title: t('kind.text') } } })

export const TEMPLATES: Record<Template, () => JsonObject> = {
  text: () => ({ type: 'string' }),
  multiline: () => formatted('multiline'),
  amount: () => ({ type: 'number', multipleOf: 0.01 }),
  number: () => ({ type: 'number' }),
  integer: () => ({ type: 'integer' }),
  boolean: () => ({ type: 'boolean' }),
  choice: options,
  choices: () => ({ ...listOfKind(options()), uniqueItems: true }),
  date: () => formatted('date'),
  'date-time': () => formatted('date-time'),
  email: () => formatted('email'),
  user: () => formatted('user'),
  users: () => listOfKind(formatted('user')),
  department: () => formatted('department'),
  departments: () => listOfKind(formatted('department')),
  attachment: () => formatted('attachment'),
  attachments: () => listOfKind(formatted('attachment')),
  list: () => listOfKind({ type: 'string' }),
  table: () => listOfKind(group()),
  group,
}

export function templateOf(schema: JsonObject): Template | 'any' {
  const kind = kindOf(schema)
  if (kind === 'number' && schema.multipleOf === 0.01) return 'amount'
  return kind === 'list' && kindOf(objectOf(schema.items)) === 'group' ? 'table' : kind
}

/** The part of a schema that holds its options or its fields. */
export const innerOf = (schema: JsonObject) => (schema.type === 'array' ? objectOf(schema.items) : schema)
export const withInner = (schema: JsonObject, inner: JsonObject) =>
  schema.type === 'array' ? { ...schema, items: inner } : inner

const FAMILIES: (Template | 'any')[][] = [
  ['text', 'multiline'],
  ['amount', 'number', 'integer'],
  ['choice', 'choices'],
  ['group', 'table'],
]
const TEXTS = ['title', 'description', 'readOnly']
const CONTENT = ['enum', 'oneOf', 'anyOf', 'properties', 'required', 'x-order']
const only = (schema: JsonObject, keys: string[]) => patched({}, Object.fromEntries(keys.map((k) => [k, schema[k]])))

/** The schema under another type. What still has a meaning stays, and `lost` says whether anything else was set. */
export function retyped(schema: JsonObject, template: Template) {
  const [from, blank] = [templateOf(schema), TEMPLATES[template]()]
  const before = from === 'any' ? {} : TEMPLATES[from]()
  const own = Object.keys(schema).filter((key) => !same(schema[key], before[key]))
  let next = { ...blank, ...only(schema, TEXTS) }
  if (FAMILIES.some((family) => family.includes(from) && family.includes(template))) {
    if (schema.type === 'array' || blank.type === 'array') {
      const content = only(innerOf(schema), ['type', ...CONTENT])
      next = { ...withInner(blank, content), ...only(schema, TEXTS) }
      const rest = [...own.filter((key) => key !== 'items'), ...(schema.items ? Object.keys(innerOf(schema)) : [])]
      return { schema: next, lost: rest.some((key) => ![...TEXTS, ...CONTENT, 'type'].includes(key)) }
    }
    next = { ...only(schema, own), ...next }
  }
  return { schema: next, lost: own.some((key) => !same(schema[key], next[key])) }
}

/** The schema with other options. A default that is no longer among them goes too. */
export function withOptions(schema: JsonObject, options: string[]): JsonObject {
  const inner = { ...innerOf(schema), enum: options }
  const kept = [schema.default ?? []].flat().filter((one) => choicesOf(inner).some(({ value }) => same(value, one)))
  return patched(withInner(schema, inner), { default: schema.type === 'array' && kept.length ? kept : kept[0] })
}

export function withFields(schema: JsonObject, fields: Field[]): JsonObject {
  const stated = objectOf(schema.properties)
  const undeclared = listOf(schema.required).filter((name) => !Object.hasOwn(stated, textOf(name)))
  const required = new Set([...fields.filter((field) => field.required).map((field) => field.name), ...undeclared])
  return patched(schema, {
    type: schema.type ?? 'object',
    properties: Object.fromEntries(fields.map((field) => [field.name, field.schema])),
    required: required.size ? [...required] : undefined,
    'x-order': fields.length > 1 ? fields.map((field) => field.name) : undefined,
  })
}

export function newField(schema: JsonObject, template: Template): Field {
  const title = t(`kind.${template}`)
  const name = nameFrom(
    template,
    fieldsOf(schema).map((field) => field.name),
    'field',
  )
  return { name, title, schema: { ...TEMPLATES[template](), title }, required: false }
}
