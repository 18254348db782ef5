/** Assignee rules, such as `dept-leader:sales:2`, taken apart and put together. Their forms come from the server. */
import type { DirectoryKind } from '@/shared/directory'

import tables from './tables.json'

interface Form {
  ids: DirectoryKind | 'field' | 'table' | null
  /** Whether all that follows its name is an expression. */
  formula: boolean
  inTurn: boolean
  level: 'never' | 'optional' | 'required'
  grantSubject: boolean
  /** Whether it gives the leaders of every level up to its own. */
  chain: boolean
  /** Whether a person picks its people while the request runs. */
  chosen: boolean
  fromData: boolean
}

export type Strategy = keyof typeof tables.rules
export const FORMS = tables.rules as Record<Strategy, Form>
export const STRATEGIES = Object.keys(FORMS) as Strategy[]
export const GRANT_STRATEGIES = STRATEGIES.filter((strategy) => FORMS[strategy].grantSubject)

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
  const form = FORMS[rule.strategy]
  if (form.formula) return { ...rule, expression: parts.join(':') }
  const names = !form.ids ? '' : form.level === 'never' ? parts.splice(0).join(':') : (parts.shift() ?? '')
  const ids = names.split(',').map((id) => id.trim())
  return { ...rule, ids: ids.filter(Boolean), level: Number(parts[0]) || 1 }
}

/** Whether the rule makes its step sequential by default. */
export function asksInTurn(text: string): boolean {
  const rule = readRule(text)
  return Boolean(rule && (FORMS[rule.strategy].inTurn || (FORMS[rule.strategy].chain && rule.level > 1)))
}

export function writeRule({ strategy, ids, level, expression }: Rule): string {
  const form = FORMS[strategy]
  if (form.formula) return `${strategy}:${expression}`
  const levelStated = form.level === 'required' || (form.level === 'optional' && level > 1)
  return [strategy, ...(form.ids ? [ids.join(',')] : []), ...(levelStated ? [level] : [])].join(':')
}
