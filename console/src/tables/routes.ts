import { CalendarOutlined, FundOutlined, TableOutlined } from '@ant-design/icons-vue'

import { can, hasRight } from '@/session/session'
import type { Feature } from '@/shell/feature'

const entry = {
  section: 'design',
  shown: () =>
    can('workflows:definitions:publish', 'instances:read', 'instances:manage') ||
    hasRight('design') ||
    hasRight('manage'),
} as const

export default {
  routes: [
    { path: '/tables', component: () => import('./TablesPage.vue') },
    { path: '/tables/:name', component: () => import('./DecisionTablePage.vue'), props: true },
    { path: '/calendars', component: () => import('./CalendarsPage.vue') },
    { path: '/totals', component: () => import('./TotalsPage.vue') },
    { path: '/totals/:name', component: () => import('./SumsPage.vue'), props: true },
  ],
  menu: [
    { ...entry, order: 53, to: '/tables', label: ['Decision tables', '决策表'], icon: TableOutlined },
    { ...entry, order: 54, to: '/totals', label: ['Totals', '累计'], icon: FundOutlined },
    { ...entry, order: 55, to: '/calendars', label: ['Calendars', '工作日历'], icon: CalendarOutlined },
  ],
} satisfies Feature
