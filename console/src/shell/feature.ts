import type { Component } from 'vue'
import type { RouteRecordRaw } from 'vue-router'

import type { Phrase } from '@/shared/i18n'

export interface MenuEntry {
  section: 'desk' | 'design' | 'operate'
  /** Lower comes first. The console opens on the first entry that the caller is shown. */
  order: number
  to: string
  label: Phrase
  icon: Component
  shown?: () => boolean
  /** Also in the tab bar of a phone. */
  tab?: boolean
}

/** What a folder's `routes.ts` exports. Its pages are lazy imports, so that no feature loads another's code. */
export interface Feature {
  routes: RouteRecordRaw[]
  menu: MenuEntry[]
}

declare module 'vue-router' {
  interface RouteMeta {
    /** The page takes the whole window, without the menu. */
    bare?: boolean
    /** The menu entry to mark, where the page's path does not start with one. */
    menu?: string
  }
}
