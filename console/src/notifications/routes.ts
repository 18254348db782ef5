import { MessageOutlined } from '@ant-design/icons-vue'

import { can } from '@/session/session'
import type { Feature } from '@/shell/feature'

export default {
  routes: [
    { path: '/notifications', component: () => import('./NotificationsPage.vue') },
    { path: '/chat', component: () => import('./ChatPage.vue') },
  ],
  menu: [
    {
      section: 'operate',
      order: 73,
      to: '/chat',
      label: ['Chat services', '聊天服务'],
      icon: MessageOutlined,
      shown: () => can('admin'),
    },
  ],
} satisfies Feature
