import { expect, test } from 'vitest'

import { exact } from '@/api/json'

import { readNumber, writeNumber, sumOf } from './numbers'

function read(text: string, locale: string) {
  const reading = readNumber(text, locale)
  return 'fault' in reading ? reading.fault : String(reading.value)
}

test.each([
  ['en-GB', '1,250.50', '1250.5'],
  ['en-GB', ' -.5 ', '-0.5'],
  ['en-GB', '007', '7'],
  ['en-GB', '5.', '5'],
  ['en-GB', '', 'undefined'],
  ['en-GB', '12,345,678,901,234,567,890.01', '12345678901234567890.01'],
  ['en-IN', '12,34,567', '1234567'],
  ['zh-CN', '１２．５', '12.5'],
  ['zh-CN', '－１，２５０。５', '-1250.5'],
  ['de-DE', '12,50', '12.5'],
  ['de-DE', '12.50', '12.5'],
  ['de-DE', '1.250,5', '1250.5'],
  ['de-DE', '1.250', 'ambiguous'],
  ['de-CH', '1’250.5', '1250.5'],
  ['fr-FR', '1 250,5', '1250.5'],
])('in %s, "%s" reads as %s', (locale, text, wanted) => expect(read(text, locale)).toBe(wanted))

test.each([
  '12,50',
  '1,5',
  '0,125',
  '1,2345',
  '5k',
  'k5',
  '1e3',
  '1 2',
  '1.2.3',
  '1.5,0',
  '--1',
  '-',
  '.',
  '¥5',
  '½',
  '5²',
])('"%s" is no number in English or Chinese', (text) =>
  expect([read(text, 'en-GB'), read(text, 'zh-CN')]).toEqual(['invalid', 'invalid']),
)

test.each(['en-GB', 'zh-CN', 'de-DE', 'fr-FR', 'sv-SE', 'ar-EG', 'he-IL'])('%s reads what it writes', (locale) => {
  for (const digits of ['0', '-1.125', '1250', '0.001', '12345678901234567890.125']) {
    expect(read(writeNumber(exact(digits), locale), locale)).toBe(digits)
  }
})

test.each([
  ['1e-7', '0.0000001'],
  ['1.5e21', '1500000000000000000000'],
  ['-0.1234567890123456789012345', '-0.1234567890123456789012345'],
])('%s is written out in full', (digits, text) => expect(writeNumber(exact(digits), 'en-GB')).toBe(text))

test('a sum is exact', () => {
  expect(String(sumOf([0.1, 0.2, -1.05]))).toBe('-0.75')
  expect(String(sumOf([exact('9007199254740993')!, 1e-7]))).toBe('9007199254740993.0000001')
})
