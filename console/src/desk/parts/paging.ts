import type { Page } from '@/shared/loading'

const MOST_EMPTY_PAGES = 5

/** A filtered list may give empty pages before its first match. This reads on past a few, and leaves the rest to ask for. */
export const pastEmptyPages =
  <T>(load: (cursor?: string) => Promise<Page<T>>) =>
  async (cursor?: string) => {
    let page = await load(cursor)
    for (let read = 1; !page.items.length && page.next_cursor && read < MOST_EMPTY_PAGES; read++) {
      page = await load(page.next_cursor)
    }
    return page
  }
