/** What an audit entry changed, in words. */
import type { Schemas } from '@/api/client'
import { isObject, textOf, type Json } from '@/api/json'
import { displayed } from '@/forms/display'
import { formatTime } from '@/shared/format'
import { defineMessages } from '@/shared/i18n'
import { common } from '@/shared/messages'
import { terms } from '@/wording/terms'
import { t } from './messages'

/** They identify a thing to a program, and say nothing to a reader. */
const TECHNICAL = ['id', 'content_digest', 'package_hash', 'event_id', 'edition', 'absences']
const labels = defineMessages('auditField', {
  active: ['Active', '启用'],
  added: ['Added', '新增'],
  attributes: ['Attributes', '属性'],
  category: ['Category', '分类'],
  created: ['new', '新增'],
  definition: ['Process', '流程'],
  definitions: ['Only these processes', '限定流程'],
  department: ['Department', '部门'],
  departments: ['Departments', '部门'],
  deputy: ['Deputy', '代理人'],
  description: ['Description', '描述'],
  dry_run: ['Dry run', '试运行'],
  email: ['Email', '邮箱'],
  ends_at: ['Until', '结束时间'],
  expression: ['Expression', '表达式'],
  filter: ['Filter', '筛选条件'],
  format: ['Format', '格式'],
  groups: ['Groups', '用户组'],
  kind: ['Kind', '类型'],
  leaders: ['Leaders', '负责人'],
  manager: ['Manager', '直属上级'],
  method: ['Signed in by', '登录方式'],
  name: ['Name', '名称'],
  of: ['Contents', '导出内容'],
  order: ['Order', '顺序'],
  parent: ['Part of', '上级部门'],
  permissions: ['Permissions', '权限'],
  posts: ['Posts', '岗位'],
  queues: ['Only these queues', '限定队列'],
  reason: ['Reason', '原因'],
  removed: ['Removed', '移除'],
  retention_days: ['Days since ending', '结束天数'],
  roles: ['Roles', '角色'],
  source: ['Copied from', '复制自'],
  starts_at: ['From', '开始时间'],
  status: ['Status', '状态'],
  successor: ['Successor', '接任人'],
  title: ['Name', '名称'],
  unchanged: ['unchanged', '未变'],
  updated: ['changed', '修改'],
  user: ['Person', '人员'],
  user_id: ['Acts as', '所属人员'],
  users: ['People', '人员'],
  version: ['Version', '版本'],
  'right.START': ['start', '发起'],
  'right.DESIGN': ['design', '设计'],
  'right.MANAGE': ['manage', '管理'],
  'right.CALL': ['call', '调用'],
  'effect.allow': ['{subject} may {right}', '{subject} 可以{right}'],
  'effect.deny': ['{subject} may not {right}', '{subject} 不能{right}'],
  everyone: ['Everyone', '所有人'],
})

function worded(field: string, value: Json | undefined): string {
  if (Array.isArray(value)) return value.map((each) => worded(field, each)).join(common('separator')) || displayed(null)
  if (isObject(value) && value.right) {
    const subject =
      value.subject === 'everyone' ? labels('everyone') : textOf(value.subject).replace(/^(user|definition):/, '')
    const right = labels.or(`right.${textOf(value.right)}`, textOf(value.right))
    return labels(value.effect === 'deny' ? 'effect.deny' : 'effect.allow', { subject, right })
  }
  if (isObject(value) && field !== 'attributes') {
    const parts = Object.entries(value).map(([name, part]) => `${labels.or(name, name)} ${worded(name, part)}`)
    return parts.join(common('separator'))
  }
  if (typeof value !== 'string') return displayed(value)
  if (/_(at|after|before)$/.test(field)) return formatTime(value)
  if (field === 'kind' || field === 'of') return t.or(`${field === 'of' ? 'export' : 'job'}.${value}`, value)
  return field === 'permissions' ? terms.or(value, value) : displayed(value)
}

export const changesOf = (entry: Schemas['AuditView']) =>
  (entry.changes ?? [])
    .filter(({ field }) => !TECHNICAL.includes(field))
    .map(({ field, before, after }) => {
      const sides = before === null ? [after] : [before, after]
      return {
        field,
        label: labels.or(field, field),
        text: sides.map((side) => worded(field, side as Json)).join(' → '),
      }
    })
