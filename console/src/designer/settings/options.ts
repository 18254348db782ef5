import { objectOf, patched, type Json, type JsonObject } from '@/api/json'
import { useStudio } from '../studio'

/** The object with a nested key set. An object that this leaves empty goes too. */
export function withNested(object: JsonObject, [key = '', ...rest]: string[], value: Json | undefined): JsonObject {
  if (!rest.length) return patched(object, { [key]: value })
  const inner = withNested(objectOf(object[key]), rest, value)
  return patched(object, { [key]: Object.keys(inner).length ? inner : undefined })
}

/** Reads and writes the draft's options by dotted path. */
export function useOptions() {
  const { draft, edit } = useStudio()
  const get = (path: string) =>
    path.split('.').reduce<Json | undefined>((part, key) => objectOf(part)[key], draft.value.options)
  const put = (path: string, value: Json | undefined) =>
    edit({ options: withNested(draft.value.options, path.split('.'), value) }, path)
  /** Like `put`, for a key where empty means the same as left out. */
  function set(path: string, value: unknown) {
    const isEmpty = value === '' || (Array.isArray(value) && !value.length)
    put(path, isEmpty ? undefined : (value as Json))
  }
  return { get, put, set }
}
