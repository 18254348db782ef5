/** A request's history in plain words. */
import { objectOf, textOf, type Json, type JsonObject } from '@/api/json'
import { displayed } from '@/forms/display'
import { formatTime } from '@/shared/format'
import { actorName, namesOf } from '@/shared/people'
import { describe } from '@/wording/describe'
import { joined } from '@/wording/values'
import { t } from '../messages'
import { stepTitle, type InstanceDetail, type HistoryEvent } from './instanceDetail'
import { t as own } from './messages'
import { sentences } from './timelineMessages'

export interface Change {
  title: string
  before?: string
  after: string
}

/** Events that repeat what another one says, or that only the engine cares for. */
const ROUTINE = new Set([
  ...[
    'node.entered',
    'node.sequenced',
    'node.left',
    'join.reached',
    'node.approved/votes',
    'node.approved/child',
    'node.rejected/votes',
  ],
  ...['node.rejected/child', 'task.created', 'task.opened', 'task.suspended', 'task.cancelled', 'votes.kept'],
  ...['task.approved/signer', 'task.rejected/signer', 'task.returned/signer'],
  ...[
    'instance.returned/return',
    'instance.returned/recall',
    'instance.returned/material',
    'separation.noted',
    'total.reserved',
    'total.reserved/hidden',
    'total.reserved/nothing',
  ],
  ...[
    'assignee.left_out/inactive',
    'assignee.left_out/starter',
    'timer.set',
    'timer.fired',
    'work.leased',
    'work.extended',
  ],
])

/** A signer's decision also closes each task that waited for theirs. Those events are not the holders' own acts. */
function closesForAnother({ events }: InstanceDetail, event: HistoryEvent) {
  if (!['task.approved', 'task.rejected', 'task.returned'].includes(event.type)) return false
  if (event.actor !== event.assignee) return true
  // Older histories name the holder as the actor when the signers after her have all approved.
  const addedAfter = (earlier: HistoryEvent) => earlier.task_id === event.task_id && earlier.position === 'after'
  return event.type === 'task.approved' && events.some(addedAfter)
}

const figure = (value: unknown) => displayed(value as Json, { type: 'number' })

/** The attributes that gave a voter their authority, for a reader who may see them. */
const limitsOf = ({ authority }: HistoryEvent) =>
  joined(
    Object.entries(authority?.attributes ?? {}).map(([name, value]) =>
      sentences('limit', { name, value: figure(value) }),
    ),
    'and',
  )

function variantOf(detail: InstanceDetail, event: HistoryEvent) {
  if (closesForAnother(detail, event)) return 'signer'
  if (event.type.startsWith('attachment.') && !event.name) return 'hidden'
  if (event.type === 'total.reserved' && String(event.amount) === '0') return 'nothing'
  if (event.type === 'total.reserved' && event.sum === undefined) return 'hidden'
  if (event.type === 'task.approved' && event.authority?.conditions.length)
    return limitsOf(event) ? 'limits' : 'authority'
  if (event.deputy_for) return 'deputy'
  if (event.type === 'instance.copied' && !event.actor) return 'automatic'
  if (event.type === 'task.cancelled') return undefined
  return event.cause ?? event.by ?? event.position ?? event.resolution ?? event.reason
}

const keyOf = (detail: InstanceDetail, event: HistoryEvent) =>
  [event.type, variantOf(detail, event)].filter(Boolean).join('/')

export const isNotable = (detail: InstanceDetail, event: HistoryEvent) => !ROUTINE.has(keyOf(detail, event))

export function sentence(detail: InstanceDetail, event: HistoryEvent): string {
  const values = {
    actor: actorName(event.actor ?? (event.type === 'instance.started' ? detail.request.starter : null)),
    assignee: actorName(event.assignee ?? null),
    user: actorName(event.user ?? null),
    deputyFor: actorName(event.deputy_for ?? null),
    users: namesOf(event.users ?? []),
    step: stepTitle(detail, event.node_id),
    target: stepTitle(detail, event.target),
    status: event.status && t(`state.${event.status}`),
    due: formatTime(event.due),
    name: event.name,
    queue: event.queue,
    version: event.version,
    limits: limitsOf(event),
    table: event.table,
    tableVersion: event.table_version,
    rows: event.rows?.join(', '),
    total: event.total,
    amount: figure(event.amount),
    sum: figure(event.sum),
  }
  return sentences.or(keyOf(detail, event), sentences.or(event.type, event.type, values), values)
}

export function toneOf({ type }: HistoryEvent) {
  if (/\.(approved|completed|started|resubmitted)$/.test(type)) return 'good'
  if (/\.(rejected|failed)$/.test(type)) return 'bad'
  return /\.(returned|voided|recalled|escalated)$|^incident\.opened/.test(type) ? 'wary' : undefined
}

export const remarkOf = (event: HistoryEvent) =>
  event.comment ??
  (event.message && describe(event)) ??
  (['instance.cancelled', 'eligibility.overridden'].includes(event.type) ? event.reason : undefined)

function change(schema: JsonObject, path: string[], after: Json | undefined, before?: Json): Change {
  const titles: string[] = []
  const part = path.reduce((above, name) => {
    const own = objectOf(objectOf(above.properties)[name])
    titles.push(textOf(own.title) || name)
    return own
  }, schema)
  const earlier = before === undefined ? undefined : displayed(before, part)
  return { title: titles.join(' / '), before: earlier, after: displayed(after, part) }
}

/** The old and new values of an edit, or of the fields whose change voided approvals. */
export function changesOf({ schema, events }: InstanceDetail, event: HistoryEvent): Change[] {
  if (event.type === 'data.changed') {
    const [values, previous] = [objectOf(event.values), objectOf(event.previous)]
    return [...Object.keys(values), ...(event.removed ?? [])].map((name) =>
      change(schema, [name], values[name], previous[name]),
    )
  }
  if (event.type !== 'approvals.voided') return []
  const edit = events.findLast((earlier) => earlier.type === 'data.changed' && earlier.seq < event.seq)
  return Object.entries(objectOf(event.previous)).map(([field, before]) => {
    const path = field.split('.')
    const after = path.reduce<Json | undefined>((above, name) => objectOf(above)[name], objectOf(edit?.values))
    return change(schema, path, after, before)
  })
}

/** The chat in which a vote was cast, or how its person had signed in. */
export function originOf(event: HistoryEvent): string | undefined {
  if (event.channel) return own('inChat', { chat: event.channel === 'slack' ? 'Slack' : own('feishu') })
  return event.sign_in ? own('signedInBy', { method: event.sign_in }) : undefined
}
