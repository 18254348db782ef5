/** Edits to a form's schema. Keywords that the editor has no box for are kept. */
import { listOf, objectOf, patched, textOf, type JsonObject } from '@/api/json'
import { t } from '../messages'
import { fieldsOf, kindOf, type Field, type Kind } from '../schema'

export type Template = Exclude<Kind, 'any'> | 'amount' | 'table'

const formatted = (format: string) => ({ type: 'string', format })
const listOfKind = (items: JsonObject) => ({ type: 'array', items })
const options = () => ({ type: 'string', enum: [1, 2].map((n) => t('option', { n })) })
const group = () => ({ type: 'object', properties: { name: { type: 'string', title: t('kind.text') } } })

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
  list: () => listOfKind({ type: 'string' }),
  table: () => listOfKind(group()),
  group,
}

export function templateOf(schema: JsonObject): Template | 'any' {
  const kind = kindOf(schema)
  if (kind === 'number' && schema.multipleOf === 0.01) return 'amount'
  return kind === 'list' && kindOf(objectOf(schema.items)) === 'group' ? 'table' : kind
}

/** The old type's rules would be meaningless under the new one, so only the texts stay. */
export const retyped = ({ title, description }: JsonObject, template: Template) =>
  patched(TEMPLATES[template](), { title, description })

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
  const taken = new Set(fieldsOf(schema).map((field) => field.name))
  const stem = template.replace('-', '_')
  let name = stem
  for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`
  const title = t(`kind.${template}`)
  return { name, title, schema: { ...TEMPLATES[template](), title }, required: false }
}
