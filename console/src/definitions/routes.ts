import { ApartmentOutlined, SafetyOutlined } from '@ant-design/icons-vue'

import { canBrowseProcesses } from '@/session/session'
import type { Feature } from '@/shell/feature'

export default {
  routes: [
    { path: '/definitions', component: () => import('./DefinitionsPage.vue') },
    { path: '/reviews', component: () => import('./ReviewsPage.vue') },
    { path: '/definitions/library', component: () => import('./LibraryPage.vue') },
    { path: '/definitions/import', component: () => import('./importing/ImportPage.vue') },
    { path: '/definitions/:id/:tab?', component: () => import('./DefinitionPage.vue'), props: true },
  ],
  menu: [
    {
      section: 'design',
      order: 50,
      to: '/definitions',
      label: ['Processes', '流程管理'],
      icon: ApartmentOutlined,
      shown: canBrowseProcesses,
    },
    {
      section: 'design',
      order: 58,
      to: '/reviews',
      label: ['Change control', '变更管控'],
      icon: SafetyOutlined,
      shown: canBrowseProcesses,
    },
  ],
} satisfies Feature
