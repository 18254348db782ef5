import { computed, reactive, shallowReactive, toRefs, watch, type WatchSource } from 'vue'

/** What `LoadState` shows. */
export interface Loading {
  data: unknown
  loading: boolean
  error: unknown
  reload: () => Promise<void>
}

function useLatest<T>() {
  const state = shallowReactive({ data: undefined as T | undefined, loading: false, error: undefined as unknown })
  let turn = 0
  async function run(work: () => Promise<T>) {
    const mine = ++turn
    Object.assign(state, { loading: true, error: undefined })
    const outcome = await work().then(
      (data) => ({ data }),
      (error: unknown) => ({ error }),
    )
    if (mine === turn) Object.assign(state, outcome, { loading: false })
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

/** A list that grows by cursor. `data` is the items so far. */
export function usePages<T>(load: (cursor?: string) => Promise<Page<T>>, source: WatchSource = () => null) {
  const { state, run } = useLatest<Page<T>>()
  const reload = () => run(() => pastEmptyPages(load))
  const restart = () => {
    state.data = undefined
    void reload()
  }
  async function more() {
    const { items, next_cursor } = state.data ?? {}
    if (!items || !next_cursor || state.loading) return
    await run(() => pastEmptyPages(load, next_cursor).then((page) => ({ ...page, items: [...items, ...page.items] })))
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
