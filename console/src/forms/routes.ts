import { DatabaseOutlined, FormOutlined } from '@ant-design/icons-vue'

import { canBrowseProcesses } from '@/session/session'
import type { Feature } from '@/shell/feature'

const entry = {
  section: 'design',
  shown: canBrowseProcesses,
} as const

export default {
  routes: [
    { path: '/forms', component: () => import('./pages/FormsPage.vue') },
    { path: '/forms/:name', component: () => import('./pages/FormPage.vue'), props: true },
    { path: '/collections', component: () => import('./pages/CollectionsPage.vue') },
    { path: '/collections/:name', component: () => import('./pages/RecordsPage.vue'), props: true },
  ],
  menu: [
    { ...entry, order: 55, to: '/forms', label: ['Forms', '表单'], icon: FormOutlined },
    { ...entry, order: 57, to: '/collections', label: ['Collections', '数据表'], icon: DatabaseOutlined },
  ],
} satisfies Feature
