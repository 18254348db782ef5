/** Numbers as a locale writes them. No digit passes through a float. */
import { exact, type Exact } from '@/api/json'

export type Reading = { value: Exact | undefined } | { fault: 'invalid' } | { fault: 'ambiguous'; readings: Exact[] }

const PARTS = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/i

/** The console has two languages, but its readers have more ways to write a number, so the browser decides. */
export const numberLocale = () => navigator.language

/** Older engines refuse to format more than 20 decimals, so the fraction's own digits are put in afterwards. */
export function formatNumber(value: Exact, options: Intl.NumberFormatOptions = {}, locale = numberLocale()): string {
  const [, sign = '', whole = '', fraction = '', exponent = '0'] = PARTS.exec(String(value)) ?? []
  const point = whole.length + Number(exponent)
  const digits = '0'.repeat(Math.max(0, 1 - point)) + (whole + fraction).padEnd(point, '0')
  const integer = digits.slice(0, Math.max(1, point))
  const decimals = digits
    .slice(integer.length)
    .replace(/0+$/, '')
    .padEnd(options.minimumFractionDigits ?? 0, '0')
  const format = new Intl.NumberFormat(locale, { numberingSystem: 'latn', ...options, minimumFractionDigits: 0 })
  const parts = format.formatToParts(`${sign}${integer}${decimals && '.1'}` as `${number}`)
  return parts.map((part) => (part.type === 'fraction' ? decimals : part.value)).join('')
}

export function sumOf(values: Exact[]): Exact {
  const parts = values.map((value) => writeNumber(value, 'en').split('.'))
  const places = Math.max(0, ...parts.map(([, fraction = '']) => fraction.length))
  const total = parts.reduce((sum, [whole, fraction = '']) => sum + BigInt(whole + fraction.padEnd(places, '0')), 0n)
  return exact(writeNumber(exact(`${total}e-${places}`), 'en')) ?? 0
}

/** The text of a number in a box. `readNumber` reads it back as the same number. */
export const writeNumber = (value: Exact | undefined, locale = numberLocale()) =>
  value === undefined ? '' : formatNumber(value, { useGrouping: false }, locale)

/** Full-width forms become plain ones, and direction marks go. */
const plain = (text: string) =>
  text
    .replace(/[\uff01-\uff5e\s]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .replaceAll('−', '-')
    .replaceAll('。', '.')
    .replaceAll('’', "'")

/** `whole` is the digits before the decimal mark. Any group marks must stand where the locale puts them. */
function spelt(sign: string, whole: string, fraction: string, locale: string): Exact | undefined {
  const digits = whole.replace(/\D/g, '')
  if (!/^\d*$/.test(fraction) || !(digits || fraction)) return undefined
  const integer = BigInt(digits)
  const grouped = plain(integer.toLocaleString(locale, { numberingSystem: 'latn', useGrouping: true }))
  if (whole !== digits && whole !== grouped) return undefined
  return exact(`${sign === '-' ? '-' : ''}${integer}${fraction && `.${fraction}`}`)
}

/**
 * Reads "1,250.5" in Britain and "1.250,5" in Germany. A keypad's point also serves as the decimal mark everywhere,
 * which makes "1.250" ambiguous in Germany.
 */
export function readNumber(typed: string, locale = numberLocale()): Reading {
  const [, sign = '', text = ''] = /^([+-]?)(.*)$/s.exec(plain(typed).trim()) ?? []
  if (!sign && !text) return { value: undefined }
  const marks = new Set([plain(writeNumber(1.5, locale)).slice(1, -1), '.'])
  const found = [...marks].flatMap((mark) => {
    const [whole = '', fraction = '', ...more] = text.split(mark)
    return more.length ? [] : (spelt(sign, whole, fraction, locale) ?? [])
  })
  const readings = [...new Map(found.map((value) => [String(value), value])).values()]
  if (readings.length > 1) return { fault: 'ambiguous', readings }
  return readings.length ? { value: readings[0] } : { fault: 'invalid' }
}
