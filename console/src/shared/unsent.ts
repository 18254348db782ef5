/**
 * Keeps what a person has typed and not yet sent, through a reload, a new sign-in and a visit to another page.
 *
 * It lies in the browser tab's session storage under the person's id, so two tabs never overwrite each other, the next
 * person to sign in is never shown it, and closing the tab erases it. Never pass a secret.
 */
import { useEventListener } from '@vueuse/core'
import { computed, reactive, ref, toValue, watch, type MaybeRefOrGetter, type Ref } from 'vue'

import { cloneJson, objectOf, parseJson, stringifyJson, type JsonObject } from '@/api/json'
import { me } from '@/session/session'

import { rebased, same } from './merging'

export type Unsent = ReturnType<typeof useUnsent>

/**
 * `name` says what is being edited, such as `grants:<id>`; while it is undefined nothing is kept. `boxes` are the refs
 * that hold the input. `saved` gives the values that the edit starts from, or undefined while they load; without it,
 * the edit starts from the refs' present values. The refs are filled from `saved` whenever it changes, with the
 * person's changes on top. Call `forget` once the input has been sent.
 */
export function useUnsent<T extends object>(
  name: MaybeRefOrGetter<string | undefined>,
  boxes: { [K in keyof T]: Ref<T[K]> },
  saved?: () => NoInfer<T> | undefined,
) {
  const refs = Object.entries<Ref<unknown>>(boxes)
  const typed = computed(() => stringifyJson(Object.fromEntries(refs.map(([field, box]) => [field, box.value]))))
  const first = typed.value
  const base = computed(() => (saved ? stringifyJson(saved()) : first))
  const owner = [me.value?.namespace_id, me.value?.user?.id, me.value?.user ? null : me.value?.credential_id]
  const key = computed(() => toValue(name) && base.value && `signoff.unsent${stringifyJson([...owner, toValue(name)])}`)

  const [restored, outdated, storageFailed] = [ref(false), ref(false), ref(false)]
  const changed = computed(() => Boolean(key.value) && !same(parseJson(typed.value), parseJson(base.value)))
  let sent: string | undefined

  function fill(values: JsonObject) {
    for (const [field, box] of refs) box.value = cloneJson(values)[field]
  }

  function keep() {
    if (!key.value || typed.value === sent) return
    sent = undefined
    if (!changed.value) return forget()
    try {
      sessionStorage.setItem(key.value, `{"base":${base.value},"typed":${typed.value}}`)
      storageFailed.value = false
    } catch {
      storageFailed.value = true
    }
  }

  function forget() {
    if (key.value) sessionStorage.removeItem(key.value)
    sent = typed.value
    restored.value = outdated.value = storageFailed.value = false
  }

  function discard() {
    fill(objectOf(parseJson(base.value)))
    forget()
  }

  function restore(isNewEdit: boolean) {
    if (!key.value) return
    const [kept, now] = [objectOf(parseJson(sessionStorage.getItem(key.value) ?? '{}')), parseJson(base.value)]
    fill(objectOf(rebased(kept.base, kept.typed, now)))
    outdated.value = changed.value && !same(kept.base, now)
    restored.value = changed.value && (isNewEdit || restored.value || outdated.value)
    sent = undefined
    keep()
  }

  watch([key, base], ([now], [before]) => restore(now !== before), { immediate: true })
  watch(typed, keep, { flush: 'post' })
  // Storage can be full. Then the browser asks before the only copy goes.
  useEventListener('beforeunload', (event) => storageFailed.value && event.preventDefault())

  return reactive({ changed, restored, outdated, forget, discard })
}
