/**
 * Mistakes that can be pointed out before sending. The server has the last word: it alone does exact arithmetic, so
 * nothing here refuses what it might accept. The validator interprets the schema, and needs no `eval`.
 */
import { Validator, type OutputUnit } from '@cfworker/json-schema'
import type { InjectionKey, Ref } from 'vue'
import { isExact, isObject, objectOf, stringifyJson, textOf, type Json, type JsonObject } from '@/api/json'
import { word } from '@/wording/describe'
import { isBlank } from './blanks'
import { encodeKey } from './keys'
import { t } from './messages'
import { fieldsOf, type Field } from './schema'

/** By JSON Forms path. */
export type Mistakes = Map<string, string>
export const MISTAKES: InjectionKey<Ref<Mistakes>> = Symbol()

const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'] as const
const RULES = [...BOUNDS, 'minLength', 'maxLength', 'minItems', 'maxItems', 'enum'] as const

const rounded = (value: Json) => JSON.parse(stringifyJson(value))

const IDS: Record<string, [id: string, limit?: string]> = {
  minimum: ['value.too_small', 'least'],
  maximum: ['value.too_large', 'most'],
  exclusiveMinimum: ['value.not_above', 'bound'],
  exclusiveMaximum: ['value.not_below', 'bound'],
  minLength: ['value.too_short', 'least'],
  maxLength: ['value.too_long', 'most'],
  minItems: ['value.too_few', 'least'],
  maxItems: ['value.too_many', 'most'],
  type: ['value.type', 'types'],
  enum: ['value.not_offered'],
}

/** The digits show exactly whether a number is on a step, which floats do not. One with an exponent is let through. */
function offStep(schema: JsonObject, value: Json, field: Json) {
  const [step, given] = [schema.multipleOf, value].map((each) => /^(-?\d+)(?:\.(\d+))?$/.exec(textOf(each)))
  if (!step || !given || !isExact(value)) return undefined
  const places = Math.max(step[2]?.length ?? 0, given[2]?.length ?? 0)
  const units = ([, whole, fraction = '']: RegExpExecArray) => BigInt(whole + fraction.padEnd(places, '0'))
  if (!units(step) || units(given) % units(step) === 0n) return undefined
  const decimals = /^0\.(0*1)0*$/.exec(step[0])?.[1]?.length
  if (decimals) return word('value.too_precise', { field, places: decimals })
  const examples = [2n, 3n].map((times) => `${units(step) * times}e-${places}`)
  return word('value.multiple_of', { field, step: step[0], examples })
}

function brokenRule(schema: JsonObject, value: Json, field: Json): string | undefined {
  const beyondFloats = isExact(value) && typeof value !== 'number'
  if (beyondFloats || (value === null && [schema.type].flat().includes('null'))) return undefined
  const rules = Object.fromEntries(['type', ...RULES].map((rule) => [rule, schema[rule]]))
  const [error]: OutputUnit[] = new Validator(rounded(rules), '2020-12').validate(rounded(value)).errors
  if (!error) return undefined
  if (value === null) return t('rule.required')
  const [id, limit = ''] = IDS[error.keyword] ?? ['value.rule']
  return word(id, { field, [limit]: schema[error.keyword] })
}

function whyUnfilled({ required, schema }: Field, value: Json | undefined) {
  if (schema.readOnly) return required && value === undefined && !('default' in schema) && t('rule.required')
  if (required && isBlank(value)) return t('rule.required')
  // Left out, it would be stored as its default.
  return value === undefined && schema.default !== undefined && t('rule.hasDefault')
}

function* check(schema: JsonObject, value: Json, path: string[], title: string): Generator<[string, string]> {
  const broken = brokenRule(schema, value, { title }) ?? offStep(schema, value, { title })
  if (broken) yield [path.join('.'), broken]
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries())
      yield* check(objectOf(schema.items), item, [...path, String(index)], title)
  } else if (isObject(value)) {
    for (const field of fieldsOf(schema)) {
      const [part, at] = [value[field.name], [...path, encodeKey(field.name)]]
      const unfilled = whyUnfilled(field, part)
      if (unfilled) yield [at.join('.'), unfilled]
      else if (part !== undefined) yield* check(field.schema, part, at, field.title)
    }
  }
}

export const mistakesIn = (schema: JsonObject, data: JsonObject): Mistakes => new Map(check(schema, data, [], ''))

/** The JSON Forms path of a field that the server names. */
export const pathOf = (names: string[], data: Json | undefined): string[] =>
  names.map((name, depth) => (Array.isArray(names.slice(0, depth).reduce(child, data)) ? name : encodeKey(name)))

const child = (value: Json | undefined, name: string) =>
  Array.isArray(value) ? value[Number(name)] : objectOf(value)[name]
