import { language } from './i18n'

const locale = () => (language.value === 'zh' ? 'zh-CN' : 'en-GB')

/** An RFC 3339 or millisecond time, in the reader's zone. */
export const formatTime = (time: string | number | null | undefined) =>
  time ? new Date(time).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short' }) : ''

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const

export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['second', 1000]
  return (ms / size).toLocaleString(locale(), { style: 'unit', unit, maximumFractionDigits: 1 })
}

export const ZONES = [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((value) => ({
  value,
  label: value,
}))
