import { api } from '@/api/client'
import { can, canBrowseProcesses, isPerson } from '@/session/session'
import { allPages, useLoad } from './loading'

const readable = () => allPages((cursor) => api.get('/v1/workflow-definitions', { query: { cursor, limit: 100 } }))

/** The processes that the caller can read, by permission or by grant, or can start. */
async function known(): Promise<{ id: string; title: string }[]> {
  if (can('workflows:definitions:read')) return readable()
  if (!isPerson()) return []
  const [granted, { groups }] = await Promise.all([
    // A grant may have been taken away since the sign-in.
    canBrowseProcesses() ? readable().catch(() => []) : [],
    api.get('/v1/startable'),
  ])
  const all = [...granted, ...groups.flatMap((group) => group.definitions)]
  return [...new Map(all.map((each) => [each.id, each])).values()]
}

export function useProcesses() {
  const processes = useLoad(known)
  return { processes, titleOf: (id: string) => processes.data?.find((each) => each.id === id)?.title ?? id }
}
