import { api } from '@/api/client'
import { can, isPerson } from '@/session/session'
import { allPages, useLoad } from './loading'

async function known(): Promise<{ id: string; title: string }[]> {
  if (can('workflows:definitions:read')) {
    return allPages((cursor) => api.get('/v1/workflow-definitions', { query: { cursor, limit: 100 } }))
  }
  return isPerson() ? (await api.get('/v1/startable')).groups.flatMap((group) => group.definitions) : []
}

export function useProcesses() {
  const processes = useLoad(known)
  return { processes, titleOf: (id: string) => processes.data?.find((each) => each.id === id)?.title ?? id }
}
