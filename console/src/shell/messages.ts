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
  signOut: ['Sign out', '退出登录'],
  signIn: ['Sign in', '登录'],
  signInTitle: ['Sign in to Signoff', '登录 Signoff'],
  signInWith: ['Continue with {host}', '通过 {host} 登录'],
  token: ['Access token', '访问令牌'],
  tokenHelp: ['An administrator can make you one under Credentials.', '管理员可在“凭证”页面为你创建令牌。'],
  expired: ['Your sign-in has ended', '登录已失效'],
  otherLanguage: ['中文', 'English'],
})
