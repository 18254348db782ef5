import { isExact, isObject, objectOf, textOf, type Exact, type Json, type JsonObject } from '@/api/json'
import { nameOf } from '@/shared/directory'
import { formatTime } from '@/shared/format'
import { language } from '@/shared/i18n'
import { common } from '@/shared/messages'
import { choicesOf, fieldsWith, kindOf, same } from './schema'

const NOTHING = '—'

/** Intl formats a string of digits without rounding it to a float. Whole numbers may be years or codes. */
function formatNumber(value: Exact, schema: JsonObject): string {
  const decimals = textOf(schema.multipleOf).split('.')[1]?.length ?? 0
  return new Intl.NumberFormat('en', {
    useGrouping: kindOf(schema) === 'number' ? 'always' : 'min2',
    minimumFractionDigits: decimals,
    maximumFractionDigits: 100,
  }).format(String(value) as `${number}`)
}

function formatDate(day: string): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(day)) return day
  const locale = language.value === 'zh' ? 'zh-CN' : 'en-GB'
  return new Date(day).toLocaleDateString(locale, { dateStyle: 'medium', timeZone: 'UTC' })
}

/** A value as one line of text. */
export function displayed(value: Json | undefined, schema: JsonObject = {}): string {
  const choice = choicesOf(schema).find((each) => same(each.value, value))
  if (value === undefined || value === null || value === '') return NOTHING
  if (typeof value === 'boolean') return common(value ? 'yes' : 'no')
  if (choice) return choice.label
  if (isExact(value)) return formatNumber(value, schema)
  if (Array.isArray(value)) {
    const items = value.map((item) => displayed(item, objectOf(schema.items)))
    return items.join(value.some(isObject) ? '; ' : ', ') || NOTHING
  }
  if (isObject(value)) {
    const stated = fieldsWith(schema, value).filter((field) => value[field.name] !== undefined)
    return stated.map((field) => `${field.title}: ${displayed(value[field.name], field.schema)}`).join(', ') || NOTHING
  }
  if (schema.format === 'user' || schema.format === 'department') {
    return nameOf(schema.format === 'user' ? 'user' : 'dept', value)
  }
  if (schema.format === 'date-time') return formatTime(value)
  return schema.format === 'date' ? formatDate(value) : value
}
