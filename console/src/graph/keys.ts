/** The keys of a step's `data`: their defaults, and when they have an effect. Both come from the server's tables. */
import { listOf, textOf, type Json, type JsonObject } from '@/api/json'

import { asksInTurn } from './rules'
import tables from './tables.json'

export interface KeyFacts {
  default?: Json
  choices?: string[]
  min?: number
  max?: number
}
interface IdleRule {
  when: { key: string; op: string; value: Json }[]
  keys: string[]
  actions: string[]
}

const KEYS = new Map<string, Record<string, KeyFacts>>(Object.entries(tables.shapes))
const IDLE = new Map<string, IdleRule[]>(Object.entries(tables.idle))

export const keysOf = (shape: string) => KEYS.get(shape) ?? {}

export const assigneeRulesOf = (data: JsonObject) =>
  [data.assigneeRule, ...listOf(data.assigneeRules)].filter((rule) => typeof rule === 'string')

/** What the server does when the key is left out. */
export function defaultOf(shape: string, data: JsonObject, key: string): Json | undefined {
  const isChain = key === 'approvalMode' && assigneeRulesOf(data).some(asksInTurn)
  return isChain ? 'sequential' : keysOf(shape)[key]?.default
}

export const valueOf = (shape: string, data: JsonObject, key: string) => data[key] ?? defaultOf(shape, data, key)

/** The keys, and the entries of `actions`, that would have no effect beside the step's other settings. */
export function idleParts(shape: string, data: JsonObject) {
  const [keys, actions] = [new Set<string>(), new Set<string>()]
  // A key that is idle counts as left out in the rules that follow.
  const holds = ({ key, op, value }: IdleRule['when'][number]) => {
    const stated = (keys.has(key) ? defaultOf(shape, data, key) : valueOf(shape, data, key)) ?? null
    if (op === 'lacks') return Array.isArray(stated) && !stated.includes(value)
    return (stated === value) === (op === 'is')
  }
  for (const rule of IDLE.get(shape) ?? []) {
    if (!rule.when.every(holds)) continue
    for (const key of rule.keys) keys.add(key)
    for (const action of rule.actions) actions.add(action)
  }
  return { keys, actions }
}

/** The actions that mean something on this approval, given those that are allowed beside them. */
export function possibleActions(data: JsonObject): string[] {
  const { actions } = idleParts('wf-approval', data)
  return (keysOf('wf-approval').actions?.choices ?? []).map(textOf).filter((action) => !actions.has(action))
}
