/** Where each key of a step appears in the drawer, and in which control. What the keys mean is in `graph/keys.ts`. */
import { patched, type Json, type JsonObject } from '@/api/json'
import { defaultOf, idleParts, keysOf } from '@/graph/keys'
import type { Shape } from '@/graph/shapes'

export type Section = 'main' | 'people' | 'decision' | 'fields' | 'time' | 'hooks'

export type Control =
  | { kind: 'duration'; unit: 'second' }
  | { kind: 'name'; from: 'forms' | 'queues' | 'callable' | 'versions' | 'fields' | 'calendars' }
  | { kind: 'choice' | 'count' | 'percentage' | 'text' | 'flag' | 'rule' | 'rules' | 'fallback' | 'rejection' }
  | {
      kind: 'actions' | 'permissions' | 'condition' | 'authority' | 'moment' | 'inputs' | 'outputs' | 'span' | 'ladder'
    }

export interface Setting {
  key: string
  section: Section
  control: Control
  /** Another way to say the same thing. While only that one is filled in, this one is not offered. */
  rival?: string
}

const setting = (
  key: string,
  section: Section,
  control: Control | Exclude<Control['kind'], 'duration' | 'name'>,
  rival?: string,
): Setting => ({ key, section, control: typeof control === 'string' ? { kind: control } : control, rival })
const FORM: Control = { kind: 'name', from: 'forms' }
const CALENDAR: Control = { kind: 'name', from: 'calendars' }
const SECONDS: Control = { kind: 'duration', unit: 'second' }

const SETTINGS: Partial<Record<Shape, Setting[]>> = {
  'wf-end': [setting('outcome', 'main', 'choice')],
  'wf-approval': [
    setting('approveType', 'main', 'choice'),
    setting('assigneeRules', 'main', 'rules'),
    setting('approvalMode', 'main', 'choice'),
    setting('minApprovals', 'main', 'count', 'approveRatio'),
    setting('approveRatio', 'main', 'percentage', 'minApprovals'),
    setting('veto', 'main', 'flag'),
    setting('eligible', 'people', 'rules'),
    setting('eligibleWhen', 'people', 'authority'),
    setting('emptyAssignee', 'people', 'fallback'),
    setting('selfApproval', 'people', 'choice'),
    setting('repeatApprover', 'people', 'choice'),
    setting('skipWhen', 'people', 'condition'),
    setting('rejectPolicy', 'decision', 'rejection'),
    setting('actions', 'decision', 'actions'),
    setting('commentRequired', 'decision', 'flag'),
    setting('reauthenticate', 'decision', 'flag'),
    setting('formDefinitionId', 'fields', FORM),
    setting('fieldPermissions', 'fields', 'permissions'),
    setting('timeoutMinutes', 'time', 'span', 'deadlines'),
    setting('timeoutAction', 'time', 'choice'),
    setting('maxReminders', 'time', 'count'),
    setting('escalateTo', 'time', 'rule'),
    setting('deadlines', 'time', 'ladder', 'timeoutMinutes'),
    setting('calendar', 'time', CALENDAR),
    setting('onEnter', 'hooks', 'text'),
    setting('onApproved', 'hooks', 'text'),
    setting('onRejected', 'hooks', 'text'),
  ],
  'wf-cc': [
    setting('recipients', 'main', 'rules'),
    setting('formDefinitionId', 'fields', FORM),
    setting('fieldPermissions', 'fields', 'permissions'),
  ],
  'wf-timer': [
    setting('delayMinutes', 'main', 'span', 'targetTime'),
    setting('targetTime', 'main', 'moment', 'delayMinutes'),
    setting('calendar', 'main', CALENDAR, 'targetTime'),
  ],
  'wf-subprocess': [
    setting('definitionId', 'main', { kind: 'name', from: 'callable' }),
    setting('version', 'main', { kind: 'name', from: 'versions' }),
    setting('inputs', 'main', 'inputs'),
    setting('outputs', 'main', 'outputs'),
  ],
  'wf-task': [
    setting('queue', 'main', { kind: 'name', from: 'queues' }),
    setting('outputField', 'main', { kind: 'name', from: 'fields' }),
    setting('maxAttempts', 'main', 'count'),
    setting('retryDelaySeconds', 'main', SECONDS),
    setting('leaseSeconds', 'main', SECONDS),
  ],
}

const has = (value: Json | undefined) => value !== undefined && value !== null

export const settingsOf = (shape: Shape) => SETTINGS[shape] ?? []

/** The settings that the drawer shows for this data. */
export function offeredSettings(shape: Shape, data: JsonObject): Setting[] {
  const idle = idleParts(shape, data).keys
  return settingsOf(shape).filter(({ key, rival }) => !idle.has(key) && (!rival || has(data[key]) || !has(data[rival])))
}

export const isFreeKey = (key: string) => key === 'title' || key === 'description' || key.startsWith('x-')

/** Keys that are stated but have no control: unknown, or without effect. */
export function strayKeys(shape: Shape, data: JsonObject): string[] {
  const idle = idleParts(shape, data).keys
  const isStray = (key: string) => idle.has(key) || !Object.hasOwn(keysOf(shape), key)
  return Object.keys(data).filter((key) => has(data[key]) && !isFreeKey(key) && isStray(key))
}

/** The data with one key set. Keys that this leaves without effect stay until the draft is saved. */
export function withSetting(shape: Shape, data: JsonObject, key: string, value: Json | undefined): JsonObject {
  // A number stays as typed, since 3 may be on its way to 30. So does a default that depends on other keys.
  const isDefault = typeof value !== 'number' && [data, {}].every((beside) => value === defaultOf(shape, beside, key))
  const next = patched(data, { [key]: isDefault || value === '' ? undefined : value })
  // The single `assigneeRule` is edited as the first of `assigneeRules`.
  if (key === 'assigneeRules') return patched(next, { assigneeRule: undefined })
  return key === 'definitionId' && value !== data.definitionId ? patched(next, { version: undefined }) : next
}
