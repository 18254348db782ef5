import { computed } from 'vue'
import { createRouter, createWebHashHistory, START_LOCATION, type Router } from 'vue-router'

import { pageLoaded } from '@/shared/loading'
import { loadCatalogue } from '@/wording/catalogue'
import { recordVisits } from '@/shared/navigation'

import type { Feature } from './feature'
import NowherePage from './NowherePage.vue'

const features = Object.values(import.meta.glob<Feature>('../*/routes.ts', { eager: true, import: 'default' }))

export const menu = computed(() =>
  features
    .flatMap((feature) => feature.menu)
    .filter((entry) => entry.shown?.() ?? true)
    .sort((a, b) => a.order - b.order),
)

export function makeRouter() {
  const history = createWebHashHistory()
  const router: Router = createRouter({
    history,
    routes: [...features.flatMap((feature) => feature.routes), { path: '/:rest(.*)*', component: NowherePage }],
    async scrollBehavior(to, from, saved) {
      if (!saved) return to.path !== from.path && { top: 0 }
      // Until its rows are there, the page is too short to scroll.
      await pageLoaded()
      return router.currentRoute.value.fullPath === to.fullPath && saved
    },
  })
  let firstAddress = history.location
  router.beforeResolve(async (to, from) => {
    if (to.path !== '/todo' && to.path !== '/') await loadCatalogue()
    // The router ignores the address bar until its first page has loaded, and would then overwrite a newer address.
    if (from === START_LOCATION && history.location !== firstAddress) return (firstAddress = history.location)
  })
  recordVisits(router)
  return router
}
