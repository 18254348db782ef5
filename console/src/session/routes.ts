import type { Feature } from '@/shell/feature'

export default {
  routes: [
    { path: '/sessions', component: () => import('./SessionsPage.vue') },
    { path: '/setup', component: () => import('./SetupPage.vue') },
  ],
  menu: [],
} satisfies Feature
