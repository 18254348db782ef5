import { refDebounced, until } from '@vueuse/core'
import {
  computed,
  getCurrentInstance,
  nextTick,
  reactive,
  ref,
  shallowReactive,
  toRefs,
  toValue,
  watch,
  type WatchSource,
} from 'vue'

import { recall, remember } from './listState'

/** What `LoadState` shows. */
export interface Loading {
  data: unknown
  loading: boolean
  error: unknown
  reload: () => Promise<void>
}

const loadsRunning = ref(0)

/** Resolves when the page has its data and has drawn it. */
export async function pageLoaded() {
  do {
    await until(loadsRunning).toBe(0)
    await nextTick()
  } while (loadsRunning.value)
}

/** Makes `pageLoaded` wait for some work. */
export function asLoad<T>(work: Promise<T>): Promise<T> {
  loadsRunning.value++
  return work.finally(() => loadsRunning.value--)
}

function useLatest<T>() {
  const state = shallowReactive({ data: undefined as T | undefined, loading: false, error: undefined as unknown })
  let turn = 0
  async function run(work: () => Promise<T>) {
    const mine = ++turn
    Object.assign(state, { loading: true, error: undefined })
    const outcome = work().then(
      (data) => ({ data }),
      (error: unknown) => ({ error }),
    )
    await asLoad(outcome.then((found) => mine === turn && Object.assign(state, found, { loading: false })))
  }
  return { state, run }
}

/** Loads now, and afresh when `source` changes. An answer that a later call overtook is dropped. */
export function useLoad<T>(load: () => Promise<T>, source: WatchSource = () => null) {
  const { state, run } = useLatest<T>()
  const reload = () => run(load)
  const restart = () => {
    state.data = undefined
    void reload()
  }
  watch(source, restart, { immediate: true })
  return Object.assign(state, { reload })
}

/** Loads now, and again whenever typing pauses. The last answer stays meanwhile, marked as `stale`. */
export function useLoadWhileTyping<T>(load: () => Promise<T>, typed: () => string, pauseMs: number) {
  const text = computed(typed)
  const asked = refDebounced(text, pauseMs)
  const answer = useLoad(load)
  watch(asked, answer.reload)
  return reactive({ ...toRefs(answer), stale: computed(() => answer.loading || asked.value !== text.value) })
}

export interface Page<T> {
  items: T[]
  next_cursor: string | null
}

const MOST_EMPTY_PAGES = 5

/** A filtered list may give empty pages before a match. This reads on past a few, and leaves the rest to ask for. */
async function pastEmptyPages<T>(load: (cursor?: string) => Promise<Page<T>>, cursor?: string) {
  let page = await load(cursor)
  for (let read = 1; !page.items.length && page.next_cursor && read < MOST_EMPTY_PAGES; read++) {
    page = await load(page.next_cursor)
  }
  return page
}

/** A list that grows by cursor. `data` is the items so far. A reload, Back and a refresh load as many again. */
export function usePages<T>(load: (cursor?: string) => Promise<Page<T>>, source: WatchSource = () => null) {
  const { state, run } = useLatest<Page<T>>()
  const key = `pages:${getCurrentInstance()?.type.__name}`
  const filter = () => JSON.stringify(toValue(source))
  function pagesShown() {
    const kept = recall<{ filter: string; pages: number }>(key)
    return kept && kept.filter === filter() ? kept.pages : 1
  }
  async function extended({ items, next_cursor }: Page<T>) {
    const page = await pastEmptyPages(load, next_cursor ?? undefined)
    return { ...page, items: [...items, ...page.items] }
  }
  const reload = () =>
    run(async () => {
      const pages = pagesShown()
      let list = await pastEmptyPages(load)
      for (let read = 1; read < pages && list.next_cursor; read++) list = await extended(list)
      return list
    })
  const restart = () => {
    state.data = undefined
    void reload()
  }
  async function more() {
    const list = state.data
    if (!list?.next_cursor || state.loading) return
    remember(key, { filter: filter(), pages: pagesShown() + 1 })
    await run(() => extended(list))
  }
  watch(source, restart, { immediate: true })
  return reactive({
    ...toRefs(state),
    data: computed(() => state.data?.items),
    hasMore: computed(() => Boolean(state.data?.next_cursor)),
    reload,
    more,
  })
}

/** Every item of a list that is known to be short, such as categories. */
export async function allPages<T>(load: (cursor?: string) => Promise<Page<T>>): Promise<T[]> {
  const items: T[] = []
  let cursor: string | undefined
  do {
    const page = await load(cursor)
    items.push(...page.items)
    cursor = page.next_cursor ?? undefined
  } while (cursor)
  return items
}
