/**
 * Mistakes that can be pointed out before sending. The server has the last word: it alone does exact arithmetic, so
 * nothing here refuses what it might accept. The validator interprets the schema, and needs no `eval`.
 */
import { Validator, type OutputUnit } from '@cfworker/json-schema'
import type { InjectionKey, Ref } from 'vue'
import { isExact, isObject, objectOf, stringifyJson, textOf, type Json, type JsonObject } from '@/api/json'
import { encodeKey } from './keys'
import { t } from './messages'
import { fieldsOf } from './schema'

/** By JSON Forms path. */
export type Mistakes = Map<string, string>
export const MISTAKES: InjectionKey<Ref<Mistakes>> = Symbol()

const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'] as const
const RULES = [...BOUNDS, 'minLength', 'maxLength', 'minItems', 'maxItems', 'enum'] as const

const rounded = (value: Json) => JSON.parse(stringifyJson(value))
const isBlank = (value: Json | undefined) => value === undefined || value === ''

/** A step such as 0.01 is a number of decimals, which the digits show exactly. */
function tooManyDecimals(schema: JsonObject, value: Json) {
  const allowed = /^0\.(0*1)$/.exec(textOf(schema.multipleOf))?.[1]?.length
  const given = isExact(value) ? /\.(\d*[1-9])0*$/.exec(String(value))?.[1]?.length : 0
  return allowed && given && given > allowed ? t('rule.decimals', { n: allowed }) : undefined
}

function brokenRule(schema: JsonObject, value: Json): string | undefined {
  const beyondFloats = isExact(value) && typeof value !== 'number'
  if (beyondFloats || (value === null && [schema.type].flat().includes('null'))) return undefined
  const rules = Object.fromEntries(['type', ...RULES].map((rule) => [rule, schema[rule]]))
  const [error]: OutputUnit[] = new Validator(rounded(rules), '2020-12').validate(rounded(value)).errors
  if (!error) return undefined
  if (value === null) return t('rule.required')
  const rule = error.keyword === 'type' && schema.type === 'integer' ? 'integer' : error.keyword
  return t.or(`rule.${rule}`, t('rule.other'), { limit: textOf(schema[error.keyword]) })
}

function* check(schema: JsonObject, value: Json, path: string[]): Generator<[string, string]> {
  const broken = brokenRule(schema, value) ?? tooManyDecimals(schema, value)
  if (broken) yield [path.join('.'), broken]
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* check(objectOf(schema.items), item, [...path, String(index)])
  } else if (isObject(value)) {
    for (const field of fieldsOf(schema)) {
      const [part, at] = [value[field.name], [...path, encodeKey(field.name)]]
      if (field.required && isBlank(part) && field.schema.default === undefined)
        yield [at.join('.'), t('rule.required')]
      else if (part !== undefined) yield* check(field.schema, part, at)
    }
  }
}

export const mistakesIn = (schema: JsonObject, data: JsonObject): Mistakes => new Map(check(schema, data, []))
