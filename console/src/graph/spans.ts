/** Lengths of time in a step's settings: minutes, a text such as "2 workdays", or an expression. */
import { textOf, type Json } from '@/api/json'
import { formatDuration } from '@/shared/format'
import { say } from '@/shared/i18n'

export const MINUTES_IN = { minute: 1, hour: 60, day: 1440, workday: 1440 }
export type Unit = keyof typeof MINUTES_IN

/** Undefined for an expression. */
export function readSpan(value: Json | undefined): { amount: number; unit: Unit } | undefined {
  const found = /^\s*(\d+(?:\.\d+)?)\s*(?:(minute|hour|day|workday)s?)?\s*$/.exec(textOf(value))
  return found ? { amount: Number(found[1]), unit: (found[2] ?? 'minute') as Unit } : undefined
}

export function describeSpan(value: Json | undefined): string {
  const span = readSpan(value)
  if (!span) return textOf(value)
  const { amount, unit } = span
  if (unit === 'workday') return say([`${amount} workday${amount === 1 ? '' : 's'}`, `${amount} 个工作日`])
  return formatDuration(amount * MINUTES_IN[unit] * 60_000)
}
