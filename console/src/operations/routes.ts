import {
  ApiOutlined,
  AuditOutlined,
  KeyOutlined,
  OrderedListOutlined,
  ProfileOutlined,
  SafetyCertificateOutlined,
  SyncOutlined,
  TeamOutlined,
  WarningOutlined,
} from '@ant-design/icons-vue'

import { can, hasRight } from '@/session/session'
import type { Feature } from '@/shell/feature'

const forAdmins = { section: 'operate', shown: () => can('admin') } as const
// Whoever creates a process manages its requests, by grant.
const forManagers = {
  section: 'operate',
  shown: () => can('instances:read', 'instances:manage', 'workflows:definitions:publish') || hasRight('manage'),
} as const

export default {
  routes: [
    { path: '/incidents', component: () => import('./IncidentsPage.vue') },
    { path: '/directory', component: () => import('./directory/DirectoryPage.vue') },
    { path: '/jobs', component: () => import('./jobs/JobsPage.vue') },
    { path: '/jobs/:id', component: () => import('./jobs/JobPage.vue'), props: true },
    { path: '/credentials', component: () => import('./CredentialsPage.vue') },
    { path: '/queues', component: () => import('./QueuesPage.vue') },
    { path: '/webhooks', component: () => import('./webhooks/WebhooksPage.vue') },
    { path: '/webhooks/:id', component: () => import('./webhooks/DeliveriesPage.vue'), props: true },
    { path: '/audit', component: () => import('./AuditPage.vue') },
    { path: '/evidence-keys', component: () => import('./EvidenceKeysPage.vue') },
  ],
  menu: [
    { ...forManagers, order: 60, to: '/managed', label: ['All requests', '全部申请'], icon: ProfileOutlined },
    { ...forManagers, order: 62, to: '/incidents', label: ['Incidents', '异常处理'], icon: WarningOutlined },
    {
      section: 'operate',
      order: 64,
      to: '/directory',
      label: ['Directory', '通讯录'],
      icon: TeamOutlined,
      shown: () => can('directory:write', 'admin'),
    },
    {
      section: 'operate',
      order: 66,
      to: '/jobs',
      label: ['Jobs', '后台任务'],
      icon: SyncOutlined,
      shown: () =>
        can('admin', 'instances:read', 'instances:manage', 'workflows:definitions:publish') || hasRight('manage'),
    },
    { ...forAdmins, order: 68, to: '/credentials', label: ['Credentials', '凭证'], icon: KeyOutlined },
    { ...forAdmins, order: 70, to: '/queues', label: ['Queues', '队列'], icon: OrderedListOutlined },
    { ...forAdmins, order: 72, to: '/webhooks', label: ['Webhooks', 'Webhook'], icon: ApiOutlined },
    {
      section: 'operate',
      shown: () => can('admin', 'audit:read'),
      order: 74,
      to: '/audit',
      label: ['Audit log', '审计日志'],
      icon: AuditOutlined,
    },
    {
      ...forAdmins,
      order: 76,
      to: '/evidence-keys',
      label: ['Evidence keys', '证据密钥'],
      icon: SafetyCertificateOutlined,
    },
  ],
} satisfies Feature
