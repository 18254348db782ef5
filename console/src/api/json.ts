/** JSON whose numbers keep every digit. */
import { isNumber, isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json'

/** A JavaScript number where that is exact, else the digits. `String(x)` shows either. */
export type Exact = number | LosslessNumber
export type Json = null | boolean | string | Exact | Json[] | JsonObject
export interface JsonObject {
  [key: string]: Json | undefined
}

const numberOf = (digits: string): Exact => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits))

export const parseJson = (text: string) => parse(text, null, numberOf) as Json
export const stringifyJson = (value: unknown, indent?: number) => stringify(value, null, indent) ?? ''
export const cloneJson = <T>(value: T) => parseJson(stringifyJson(value)) as T

/** The number that `text` spells, or undefined. */
export const exact = (text: string): Exact | undefined => (isNumber(text.trim()) ? numberOf(text.trim()) : undefined)

export const isExact = (value: unknown): value is Exact => typeof value === 'number' || value instanceof LosslessNumber

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !isExact(value)

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {})
export const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value : [])
export const textOf = (value: unknown) => (typeof value === 'string' || isExact(value) ? String(value) : '')

/** The object with the changes made. Undefined removes a key. */
export function patched(object: JsonObject, changes: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries({ ...object, ...changes }).filter(([, value]) => value !== undefined))
}
