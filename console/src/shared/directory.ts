/** Names for the directory's ids. */
import { shallowReactive, watch } from 'vue'

import { api } from '@/api/client'
import { sessionNumber } from '@/session/session'

import { common } from './messages'

export type DirectoryKind = 'user' | 'dept' | 'role' | 'post' | 'group'
export interface Entry {
  id: string
  name?: string
  /** What a picker says beside the name. */
  note?: string
}

/** Narrows or widens a picker's list, so that it offers whom the server will accept. */
export interface Offering {
  /** Inactive people are found too. */
  inactive?: boolean
  except?: readonly (string | undefined)[]
  /** Asked in place of the directory. */
  search?: (q: string) => Promise<Entry[]>
}

const IDS_PER_CALL = 100
const LABEL_ROUTES = { role: '/v1/roles', post: '/v1/posts', group: '/v1/groups' } as const

const names = shallowReactive(new Map<string, string>())
const asked = new Set<string>()
const wantedUsers: string[] = []

watch(sessionNumber, () => [names, asked].forEach((known) => known.clear()))

function learn(kind: DirectoryKind, entries: Entry[]) {
  for (const { id, name } of entries) if (name) names.set(`${kind}:${id}`, name)
  return entries
}

// An id whose name cannot be read is shown as it is.
const keepTheId = () => undefined

function askForUsers() {
  while (wantedUsers.length) {
    const query = { ids: wantedUsers.splice(0, IDS_PER_CALL).join(','), limit: IDS_PER_CALL }
    api.get('/v1/users', { query }).then((page) => learn('user', page.items), keepTheId)
  }
}

/** The id until the name is known. What one render asks for is fetched together, and renders again. */
export function nameOf(kind: DirectoryKind, id: string): string {
  const key = `${kind}:${id}`
  if (id && !names.has(key) && !asked.has(key)) {
    asked.add(key)
    if (kind === 'user' && wantedUsers.push(id) === 1) setTimeout(askForUsers)
    if (kind === 'dept') {
      const path = { department_id: id }
      api.get('/v1/departments/{department_id}', { path }).then((found) => learn(kind, [found]), keepTheId)
    }
  }
  return names.get(key) ?? id
}

async function entriesOf(kind: DirectoryKind, q: string, inactive?: boolean): Promise<Entry[]> {
  if (kind !== 'user') {
    return (await api.get(kind === 'dept' ? '/v1/departments' : LABEL_ROUTES[kind], { query: { q } })).items
  }
  const { items } = await api.get('/v1/users', { query: { q, active: inactive ? undefined : true } })
  return items.map(({ id, name, active }) => ({ id, name, note: active ? undefined : common('inactive') }))
}

export async function searchDirectory(kind: DirectoryKind, q: string, { inactive, except, search }: Offering = {}) {
  const entries = await (search ? search(q) : entriesOf(kind, q, inactive))
  return learn(kind, entries).filter(({ id }) => !except?.includes(id))
}
