import { computed } from 'vue'
import { createRouter, createWebHashHistory } from 'vue-router'

import type { Feature } from './feature'
import NowherePage from './NowherePage.vue'

const features = Object.values(import.meta.glob<Feature>('../*/routes.ts', { eager: true, import: 'default' }))

export const menu = computed(() =>
  features
    .flatMap((feature) => feature.menu)
    .filter((entry) => entry.shown?.() ?? true)
    .sort((a, b) => a.order - b.order),
)

export const makeRouter = () =>
  createRouter({
    history: createWebHashHistory(),
    routes: [...features.flatMap((feature) => feature.routes), { path: '/:rest(.*)*', component: NowherePage }],
    scrollBehavior: (to, from, saved) => saved ?? (to.path !== from.path && { top: 0 }),
  })
