/** Assignee rules, such as `dept-leader:sales:2`, taken apart and put together. */
import type { DirectoryKind } from '@/shared/directory'

interface Form {
  ids?: DirectoryKind | 'field'
  level?: 'optional' | 'required'
}

const forms = {
  user: { ids: 'user' },
  'starter-leader': { level: 'optional' },
  'starter-leaders': { level: 'required' },
  role: { ids: 'role' },
  post: { ids: 'post' },
  group: { ids: 'group' },
  dept: { ids: 'dept' },
  'dept-leader': { ids: 'dept', level: 'optional' },
  'dept-leaders': { ids: 'dept', level: 'required' },
  starter: {},
  'starter-choice': {},
  'approver-choice': {},
  field: { ids: 'field' },
  'field-dept-leader': { ids: 'field', level: 'optional' },
  expr: {},
} satisfies Record<string, Form>

export type Strategy = keyof typeof forms
export const FORMS: Record<Strategy, Form> = forms

export interface Rule {
  strategy: Strategy
  ids: string[]
  level: number
  expression: string
}

export const blankRule = (strategy: Strategy): Rule => ({ strategy, ids: [], level: 1, expression: '' })

export function readRule(text: string): Rule | undefined {
  const [name = '', ...parts] = text.trimStart().split(':')
  if (!Object.hasOwn(FORMS, name.trim())) return undefined
  const rule = blankRule(name.trim() as Strategy)
  if (rule.strategy === 'expr') return { ...rule, expression: parts.join(':') }
  const form = FORMS[rule.strategy]
  const names = !form.ids ? '' : form.level ? (parts.shift() ?? '') : parts.splice(0).join(':')
  const ids = names.split(',').map((id) => id.trim())
  return { ...rule, ids: ids.filter(Boolean), level: Number(parts[0]) || 1 }
}

export function writeRule({ strategy, ids, level, expression }: Rule): string {
  if (strategy === 'expr') return `expr:${expression}`
  const form = FORMS[strategy]
  const levelStated = form.level === 'required' || (form.level && level > 1)
  return [strategy, ...(form.ids ? [ids.join(',')] : []), ...(levelStated ? [level] : [])].join(':')
}
