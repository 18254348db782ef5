/**
 * What a list keeps on Back and on a refresh. Filters are in the address, so that a link shares them. Ticks and the
 * number of loaded pages are in the browser's history entry, so that a new visit starts afresh.
 */
import { ref, watch, type Ref } from 'vue'
import { useRoute, useRouter, type Router } from 'vue-router'

export const recall = <T>(key: string): T | undefined => history.state?.[`list:${key}`]
export const remember = (key: string, value: unknown) =>
  history.replaceState({ ...history.state, [`list:${key}`]: value }, '')

let changes: Record<string, string | undefined> = {}

/** Filters that change together make one navigation. Separate ones would each undo the one before. */
function setInAddress(router: Router, name: string, value: string | undefined) {
  if (!Object.keys(changes).length) {
    queueMicrotask(() => {
      void router.replace({ query: { ...router.currentRoute.value.query, ...changes } })
      changes = {}
    })
  }
  changes[name] = value
}

/**
 * A filter that is kept in the address as `?name=value`. It is '' when it is not set, or is not one of `allowed`.
 * A cleared picker may set it to undefined.
 */
export function useFilter<T extends string = string>(name: string, allowed?: readonly T[]): Ref<T | ''> {
  const [route, router] = [useRoute(), useRouter()]
  function inAddress() {
    const value = [route.query[name]].flat()[0] as T | undefined
    return value && (allowed?.includes(value) ?? true) ? value : ''
  }
  const filter = ref(inAddress()) as Ref<T | ''>
  // After rendering, so that a page which is being left does not load again without its filters.
  watch(inAddress, (value) => (filter.value = value), { flush: 'post' })
  watch(filter, (value) => (value || '') === inAddress() || setInAddress(router, name, value || undefined))
  return filter
}

/** The ids of the ticked rows. Some may have left the list since, so act only on those that it still shows. */
export function useTicks() {
  const ticked = ref(new Set(recall<string[]>('ticks')))
  watch(
    () => [...ticked.value],
    (ids) => remember('ticks', ids),
  )
  return ticked
}
