/**
 * Edits a resource that others may be editing too. A save sends only what changed, on condition that the resource is
 * still as it was read. If it is not, the person's changes are put on top of the newer copy for them to check.
 */
import { computed, nextTick, reactive, ref, shallowRef, type MaybeRefOrGetter, type Ref } from 'vue'

import { ifMatch, type Editable } from '@/api/client'
import { isClash } from '@/api/errors'
import { cloneJson, objectOf, type JsonObject } from '@/api/json'

import { rebased, same } from './merging'
import { useUnsent, type Unsent } from './unsent'
import { boxesAreValid } from './validity'

interface Options<Resource, Draft> {
  /** What is being edited, such as `user:ann`. Input that has not been sent is kept under it. */
  name: MaybeRefOrGetter<string>
  /** The copy that the edit starts from. It is undefined while it loads, or for one that `create` will make. */
  resource: Ref<Resource | undefined>
  draftOf: (resource?: Resource) => Draft
  read: (resource: Resource) => Promise<Resource>
  update: (changes: Partial<Draft>, headers: Record<string, string>, resource: Resource) => Promise<Resource>
  create?: (draft: Draft) => Promise<unknown>
}

export interface Editing {
  unsent: Unsent
  /** After a save that someone else overtook: the new value of each field that they changed. */
  clash: JsonObject | undefined
}

/** The fields of `after` that differ from `before`. One that was removed is null. */
function changesBetween(before: unknown, after: unknown): JsonObject {
  const [old, now] = [objectOf(before), objectOf(after)]
  const changed = Object.keys({ ...old, ...now }).filter((field) => !same(old[field], now[field]))
  return Object.fromEntries(changed.map((field) => [field, now[field] ?? null]))
}

export function useEditing<Resource extends Editable, Draft extends object>(options: Options<Resource, Draft>) {
  const { name, resource, draftOf, read, update, create } = options
  const saved = computed(() => draftOf(resource.value))
  const draft = ref(cloneJson(saved.value)) as Ref<Draft>
  const unsent = useUnsent(name, { draft }, () => (resource.value || create ? { draft: saved.value } : undefined))
  const clash = shallowRef<JsonObject>()

  /** Continues from `newer`, with whatever has been typed since the draft was `base`. */
  async function continueFrom(newer: Resource, base: Draft) {
    const merged = rebased(objectOf(base), objectOf(draft.value), objectOf(draftOf(newer)))
    unsent.forget()
    resource.value = newer
    await nextTick()
    draft.value = cloneJson(merged) as Draft
  }

  /** Gives false when nothing has been saved: after a clash, or while a box holds text that cannot be sent. */
  async function save(): Promise<boolean> {
    if (!boxesAreValid()) return false
    const [current, before, sent] = [resource.value, saved.value, cloneJson(draft.value)]
    clash.value = undefined
    if (!current) {
      await create?.(sent)
      unsent.forget()
      return true
    }
    const changes = changesBetween(before, sent)
    if (!Object.keys(changes).length) return true
    try {
      await continueFrom(await update(changes as Partial<Draft>, ifMatch(current), current), sent)
      return true
    } catch (error) {
      if (!isClash(error)) throw error
    }
    await continueFrom(await read(current), before)
    clash.value = changesBetween(before, saved.value)
    return false
  }

  return { draft, save, editing: reactive({ unsent, clash }) }
}

/** For a button in a list: after a clash the list is reloaded, so that pressing it again acts on what is shown. */
export async function reloadingOnClash<T>(change: Promise<T>, reload: () => unknown): Promise<T> {
  try {
    return await change
  } catch (error) {
    if (isClash(error)) await reload()
    throw error
  }
}
