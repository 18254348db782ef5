import { isExact, isObject, stringifyJson, type Json } from '@/api/json'

export function same(one: Json | undefined, other: Json | undefined): boolean {
  if (isObject(one) && isObject(other)) return Object.keys({ ...one, ...other }).every((k) => same(one[k], other[k]))
  return isExact(one) && isExact(other) ? String(one) === String(other) : stringifyJson(one) === stringifyJson(other)
}

/**
 * `newer` with the changes that turned `base` into `edited`. Objects merge by key and lists by item.
 * Otherwise the edit wins.
 */
export function rebased(base: Json | undefined, edited: Json | undefined, newer: Json | undefined): Json | undefined {
  if (same(base, edited)) return newer
  if (Array.isArray(base) && Array.isArray(edited) && Array.isArray(newer)) return rebasedList(base, edited, newer)
  if (!isObject(base) || !isObject(edited) || !isObject(newer)) return edited
  const parts = Object.keys({ ...edited, ...newer }).map((key) => [key, rebased(base[key], edited[key], newer[key])])
  return Object.fromEntries(parts.filter(([, part]) => part !== undefined))
}

/** `edited`, without the items that `newer` removed and with those that it added. */
function rebasedList(base: Json[], edited: Json[], newer: Json[]): Json[] {
  const has = (list: Json[], item: Json) => list.some((each) => same(each, item))
  const kept = edited.filter((item) => has(newer, item) || !has(base, item))
  return [...kept, ...newer.filter((item) => !has(base, item) && !has(edited, item))]
}
