/** Every key of every node's `data`: which control edits it, and when it has an effect. */
import { listOf, patched, type Json, type JsonObject } from '@/api/json'
import type { Shape } from '@/graph/shapes'

export type Section = 'main' | 'people' | 'decision' | 'fields' | 'time' | 'hooks'

export type Control =
  | { kind: 'choice'; choices: string[] }
  | { kind: 'number'; min: number; max: number; whole?: boolean }
  | { kind: 'duration'; unit: 'second' | 'minute' }
  | { kind: 'permissions'; choices: string[] }
  | { kind: 'name'; from: 'forms' | 'queues' | 'callable' | 'versions' | 'fields' }
  | { kind: 'text' | 'flag' | 'rule' | 'rules' | 'fallback' | 'rejection' | 'actions' }
  | { kind: 'condition' | 'moment' | 'inputs' | 'outputs' }

export interface Setting {
  key: string
  section: Section
  control: Control
  /** What the server does without the key. Choosing it writes nothing. */
  usual?: Json
  applies: (data: JsonObject) => boolean
}

const ACTIONS = 'approve reject return transfer delegate resolve add-signers remove-signers claim release recall copy'
const UNDOES: Record<string, string> = { release: 'claim', resolve: 'delegate', 'remove-signers': 'add-signers' }

const has = (value: Json | undefined) => value !== undefined && value !== null
const isHuman = (data: JsonObject) => (data.approveType ?? 'human') === 'human'
const countersigns = (data: JsonObject) => isHuman(data) && data.approvalMode === 'countersign'
const timesOut = (data: JsonObject) => isHuman(data) && has(data.timeoutMinutes)
const onTimeout = (action: string) => (data: JsonObject) =>
  timesOut(data) && (data.timeoutAction ?? 'remind') === action

function mayReject(data: JsonObject) {
  if (!isHuman(data)) return data.approveType === 'auto-reject'
  return !has(data.actions) || [...listOf(data.actions), data.emptyAssignee, data.timeoutAction].includes('reject')
}

/** The actions that mean something on this step, given those that are allowed beside them. */
export function possibleActions(data: JsonObject): string[] {
  const possible = (action: string): boolean => {
    const undone = UNDOES[action]
    if (undone) return possible(undone) && (!has(data.actions) || listOf(data.actions).includes(undone))
    if (action === 'claim') return (data.approvalMode ?? 'single') === 'single'
    return action !== 'reject' || data.rejectPolicy !== 'forbid'
  }
  return ACTIONS.split(' ').filter(possible)
}

const setting = (key: string, section: Section, control: Control, more: Partial<Setting> = {}): Setting => ({
  key,
  section,
  control,
  applies: () => true,
  ...more,
})
const forPeople = (key: string, section: Section, control: Control, more: Partial<Setting> = {}) =>
  setting(key, section, control, { applies: isHuman, ...more })
const choice = (key: string, section: Section, choices: string[], applies: Setting['applies'] = isHuman) =>
  setting(key, section, { kind: 'choice', choices }, { usual: choices[0], applies })
const count = (max: number): Control => ({ kind: 'number', min: 1, max, whole: true })
const TEXT: Control = { kind: 'text' }
const FORM: Control = { kind: 'name', from: 'forms' }
const MINUTES: Control = { kind: 'duration', unit: 'minute' }
const SECONDS: Control = { kind: 'duration', unit: 'second' }

const APPROVAL = [
  choice('approveType', 'main', ['human', 'auto-approve', 'auto-reject'], () => true),
  forPeople('assigneeRules', 'main', { kind: 'rules' }),
  choice('approvalMode', 'main', ['single', 'any', 'countersign', 'sequential']),
  setting('minApprovals', 'main', count(500), { applies: (data) => countersigns(data) && !has(data.approveRatio) }),
  setting(
    'approveRatio',
    'main',
    { kind: 'number', min: 0, max: 100 },
    { applies: (data) => countersigns(data) && !has(data.minApprovals) },
  ),
  setting('veto', 'main', { kind: 'flag' }, { usual: false, applies: countersigns }),
  forPeople('emptyAssignee', 'people', { kind: 'fallback' }, { usual: 'incident' }),
  choice('selfApproval', 'people', ['exclude', 'allow', 'leader', 'skip']),
  choice('repeatApprover', 'people', ['ask', 'skip', 'skip-adjacent']),
  setting('skipWhen', 'people', { kind: 'condition' }, { applies: (data) => data.approveType !== 'auto-approve' }),
  setting(
    'rejectPolicy',
    'decision',
    { kind: 'rejection' },
    { applies: (data) => mayReject(data) || (isHuman(data) && data.rejectPolicy === 'forbid') },
  ),
  forPeople('actions', 'decision', { kind: 'actions' }),
  forPeople('commentRequired', 'decision', { kind: 'flag' }, { usual: false }),
  forPeople('formDefinitionId', 'fields', FORM),
  forPeople('fieldPermissions', 'fields', { kind: 'permissions', choices: ['read', 'write', 'required', 'hidden'] }),
  forPeople('timeoutMinutes', 'time', MINUTES),
  choice('timeoutAction', 'time', ['remind', 'escalate', 'approve', 'reject'], timesOut),
  setting('maxReminders', 'time', count(100), { usual: 1, applies: onTimeout('remind') }),
  setting('escalateTo', 'time', { kind: 'rule' }, { applies: onTimeout('escalate') }),
  setting('onEnter', 'hooks', TEXT),
  setting('onApproved', 'hooks', TEXT, { applies: (data) => data.approveType !== 'auto-reject' || has(data.skipWhen) }),
  setting('onRejected', 'hooks', TEXT, { applies: (data) => mayReject(data) && data.rejectPolicy !== 'forbid' }),
]

const SETTINGS: Partial<Record<Shape, Setting[]>> = {
  'wf-end': [choice('outcome', 'main', ['decided', 'approved', 'rejected'], () => true)],
  'wf-approval': APPROVAL,
  'wf-cc': [
    setting('recipients', 'main', { kind: 'rules' }),
    setting('formDefinitionId', 'fields', FORM),
    setting('fieldPermissions', 'fields', { kind: 'permissions', choices: ['read', 'hidden'] }),
  ],
  'wf-timer': [
    setting('delayMinutes', 'main', MINUTES, { applies: (data) => !has(data.targetTime) }),
    setting('targetTime', 'main', { kind: 'moment' }, { applies: (data) => !has(data.delayMinutes) }),
  ],
  'wf-subprocess': [
    setting('definitionId', 'main', { kind: 'name', from: 'callable' }),
    setting('version', 'main', { kind: 'name', from: 'versions' }, { applies: (data) => has(data.definitionId) }),
    setting('inputs', 'main', { kind: 'inputs' }),
    setting('outputs', 'main', { kind: 'outputs' }),
  ],
  'wf-task': [
    setting('queue', 'main', { kind: 'name', from: 'queues' }),
    setting('outputField', 'main', { kind: 'name', from: 'fields' }),
    setting('maxAttempts', 'main', count(100), { usual: 3 }),
    setting('retryDelaySeconds', 'main', SECONDS, { usual: 30, applies: (data) => data.maxAttempts !== 1 }),
    setting('leaseSeconds', 'main', SECONDS, { usual: 300 }),
  ],
}

export const settingsOf = (shape: Shape) => SETTINGS[shape] ?? []

/** The single `assigneeRule` is edited as the first of `assigneeRules`. */
const settingKey = (key: string) => (key === 'assigneeRule' ? 'assigneeRules' : key)
const takesEffect = (shape: Shape, data: JsonObject, key: string) =>
  settingsOf(shape).some((one) => one.key === settingKey(key) && one.applies(data))

export const isFreeKey = (key: string) => key === 'title' || key === 'description' || key.startsWith('x-')

/** Keys that are stated but have no control: unknown, or without effect. Only an import brings them. */
export const strayKeys = (shape: Shape, data: JsonObject) =>
  Object.keys(data).filter((key) => has(data[key]) && !isFreeKey(key) && !takesEffect(shape, data, key))

/** The data with one key set, and without whatever that has left with no effect. */
export function withSetting(shape: Shape, data: JsonObject, key: string, value: Json | undefined): JsonObject {
  const { usual, control } = settingsOf(shape).find((one) => one.key === key) ?? {}
  // A number stays as typed, since 3 may be on its way to 30.
  const isUsual = value === usual && control?.kind !== 'number' && control?.kind !== 'duration'
  let next = patched(data, { [key]: isUsual || value === '' ? undefined : value })
  if (key === 'assigneeRules') next = patched(next, { assigneeRule: undefined })
  if (key === 'definitionId') next = patched(next, { version: undefined })
  if (Array.isArray(next.actions) && ['actions', 'approvalMode', 'rejectPolicy'].includes(key)) {
    const possible = possibleActions(next)
    next = { ...next, actions: next.actions.filter((action) => possible.includes(String(action))) }
  }
  const idle = strayKeys(shape, next).filter((one) => takesEffect(shape, data, one))
  return patched(next, Object.fromEntries(idle.map((one) => [one, undefined])))
}
