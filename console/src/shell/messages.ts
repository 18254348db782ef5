import { defineMessages } from '@/shared/i18n'

export const t = defineMessages('shell', {
  'section.desk': ['Approvals', '审批'],
  'section.design': ['Design', '流程设计'],
  'section.operate': ['Operations', '运维管理'],
  menu: ['Menu', '菜单'],
  search: ['Search requests', '搜索申请'],
  skip: ['Skip to content', '跳到正文'],
  home: ['Go to the first page', '回到首页'],
  noSuchPage: ['There is no such page', '页面不存在'],
  noPages: ['This token’s permissions cover none of the console’s pages', '该令牌的权限不包含控制台的任何页面'],
  account: ['Account: {name}', '账号：{name}'],
  switchUser: ['Demo: continue as', '演示：切换身份'],
  notifications: ['Notifications', '通知'],
  sessions: ['Sessions', '登录会话'],
  signOut: ['Sign out', '退出登录'],
  otherLanguage: ['中文', 'English'],
})
