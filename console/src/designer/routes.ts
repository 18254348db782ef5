import type { Feature } from '@/shell/feature'

export default {
  routes: [
    {
      path: '/definitions/:id/design',
      component: () => import('./DesignerPage.vue'),
      props: true,
      meta: { bare: true },
    },
  ],
  menu: [],
} satisfies Feature
