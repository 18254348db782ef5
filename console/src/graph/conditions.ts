/** The conditions that the builder shows: comparisons of a field with a value, in groups. The server parses them. */
import { shallowReactive } from 'vue'

import { api } from '@/api/client'
import { stringifyJson, type Json } from '@/api/json'

import tables from './tables.json'

const PER_CALL = 100

export const OPERATORS = tables.operators

export interface Comparison {
  field: string
  op: string
  /** Undefined while the row is unfinished. It is written with the gap, so that the checks point at it. */
  value: Json | undefined
}
export interface Group {
  join: 'and' | 'or'
  negated: boolean
  parts: Clause[]
}
export type Clause = Comparison | Group

export const isGroup = (clause: Clause): clause is Group => 'parts' in clause

/** `text` is null for what does not parse, and `group` for what the builder cannot show. */
export interface Parsed {
  text: string | null
  group: Group | null
}

const answers = shallowReactive(new Map<string, Parsed>())
const asked = new Map<string, Promise<Parsed>>()
let batch: { conditions: Json[]; reply: Promise<Parsed[]> } | undefined

function openBatch() {
  const conditions: Json[] = []
  const reply = Promise.resolve().then(async () => {
    if (batch?.conditions === conditions) batch = undefined
    return (await api.post('/v1/validate/conditions', { body: { conditions } })).conditions as Parsed[]
  })
  return { conditions, reply }
}

/** What one render asks for goes in one call. After a failed call, the next one asks again. */
export function parseCondition(source: Json): Promise<Parsed> {
  const key = stringifyJson(source)
  const earlier = asked.get(key)
  if (earlier) return earlier
  if (!batch || batch.conditions.length === PER_CALL) batch = openBatch()
  const index = batch.conditions.push(source) - 1
  const answer = batch.reply.then((all) => all[index] as Parsed)
  asked.set(key, answer)
  answer.then(
    (parsed) => answers.set(key, parsed),
    () => asked.delete(key),
  )
  return answer
}

/** For rendering: undefined until the server has answered, and then whatever read it renders again. */
export function parsedCondition(source: Json): Parsed | undefined {
  void parseCondition(source)
  return answers.get(stringifyJson(source))
}

/** A condition as text, whichever form it is stored in. */
export function conditionText(source: Json | undefined): string {
  if (source === undefined || source === null) return ''
  if (typeof source === 'string' && !source.trimStart().startsWith('{')) return source
  return parsedCondition(source)?.text ?? (typeof source === 'string' ? source : stringifyJson(source))
}

const quote = (text: string, mark: string) =>
  mark + text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`).replaceAll('\n', '\\n') + mark

function writeName(name: string): string {
  const isWord = /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && !tables.keywords.includes(name.toLowerCase())
  return isWord || name === '' || name === '$starter' ? name : quote(name, '`')
}

function writeValue(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(writeValue).join(', ')}]`
  return typeof value === 'string' ? quote(value, '"') : value === undefined ? '' : String(value)
}

export function writeCondition(clause: Clause, nested = false): string {
  if (!isGroup(clause))
    return `${clause.field.split('.').map(writeName).join('.')} ${clause.op} ${writeValue(clause.value)}`
  const text = clause.parts.map((part) => writeCondition(part, true)).join(clause.join === 'and' ? ' && ' : ' || ')
  if (text && clause.negated) return `!(${text})`
  return nested && clause.parts.length > 1 ? `(${text})` : text
}
