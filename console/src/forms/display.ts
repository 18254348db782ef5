import { isExact, isObject, objectOf, textOf, type Exact, type Json, type JsonObject } from '@/api/json'
import { fileName } from '@/files/known'
import { nameOf } from '@/shared/directory'
import { formatTime } from '@/shared/format'
import { language } from '@/shared/i18n'
import { same } from '@/shared/merging'
import { common } from '@/shared/messages'
import { formatNumber } from '@/shared/numbers'
import { choicesOf, fieldsWith, kindOf } from './schema'

const NOTHING = '—'

/** Whole numbers may be years or codes. */
const formatFigure = (value: Exact, schema: JsonObject) =>
  formatNumber(value, {
    useGrouping: kindOf(schema) === 'number' ? 'always' : 'min2',
    minimumFractionDigits: textOf(schema.multipleOf).split('.')[1]?.length ?? 0,
  })

function formatDate(day: string): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(day)) return day
  const locale = language.value === 'zh' ? 'zh-CN' : 'en-GB'
  return new Date(day).toLocaleDateString(locale, { dateStyle: 'medium', timeZone: 'UTC' })
}

/** A value as one line of text. */
export function displayed(value: Json | undefined, schema: JsonObject = {}): string {
  const choice = choicesOf(schema).find((each) => same(each.value, value))
  if (value === undefined || value === null || value === '') return NOTHING
  if (choice) return choice.label
  if (typeof value === 'boolean') return common(value ? 'yes' : 'no')
  if (isExact(value)) return formatFigure(value, schema)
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
  if (schema.format === 'attachment') return fileName(value)
  if (schema.format === 'date-time') return formatTime(value)
  return schema.format === 'date' ? formatDate(value) : value
}
