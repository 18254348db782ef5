import {
  CalendarOutlined,
  CheckCircleOutlined,
  InboxOutlined,
  MailOutlined,
  PlusSquareOutlined,
  SendOutlined,
} from '@ant-design/icons-vue'

import { isPerson } from '@/session/session'
import type { Feature } from '@/shell/feature'

const requests = () => import('./lists/RequestsPage.vue')
const entry = { section: 'desk', shown: isPerson } as const
const tab = { ...entry, tab: true }

export default {
  routes: [
    { path: '/todo', component: () => import('./lists/TodoPage.vue') },
    { path: '/done', component: () => import('./lists/DonePage.vue') },
    { path: '/started', component: requests, props: { view: 'started' } },
    { path: '/copied', component: requests, props: { view: 'copied' } },
    { path: '/managed', component: requests, props: { view: 'managed' } },
    { path: '/search', component: requests, props: { view: 'all' } },
    { path: '/start', component: () => import('./start/PortalPage.vue') },
    { path: '/start/:id', component: () => import('./start/StartPage.vue'), props: true },
    { path: '/requests/:id', component: () => import('./request/RequestPage.vue'), props: true },
    { path: '/tasks/:id', component: () => import('./request/TaskLink.vue'), props: true },
    { path: '/away', component: () => import('./away/AwayPage.vue') },
  ],
  menu: [
    { ...tab, order: 10, to: '/todo', label: ['To do', '待办'], icon: InboxOutlined },
    { ...tab, order: 15, to: '/start', label: ['New request', '发起申请'], icon: PlusSquareOutlined },
    { ...tab, order: 20, to: '/done', label: ['Done', '已办'], icon: CheckCircleOutlined },
    { ...tab, order: 25, to: '/started', label: ['My requests', '已发起'], icon: SendOutlined },
    { ...tab, order: 30, to: '/copied', label: ['Copied to me', '抄送我'], icon: MailOutlined },
    { ...entry, order: 35, to: '/away', label: ['Out of office', '外出代理'], icon: CalendarOutlined },
  ],
} satisfies Feature
