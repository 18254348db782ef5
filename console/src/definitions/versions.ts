import { api } from '@/api/client'
import { objectOf } from '@/api/json'
import { readDrawing } from '@/graph/drawing'
import { allPages } from '@/shared/loading'
import { t } from './messages'

/** Newest first. */
export const loadVersions = (definition_id: string) =>
  allPages((cursor) =>
    api.get('/v1/workflow-definitions/{definition_id}/versions', { path: { definition_id }, query: { cursor } }),
  )

export async function loadDrawing(definition_id: string, version: string) {
  const path = { definition_id, version }
  const { specification } = await api.get('/v1/workflow-definitions/{definition_id}/versions/{version}', { path })
  return readDrawing(objectOf(objectOf(specification).body).graph)
}

export const versionOptions = (versions: { version: string }[] = []) =>
  versions.map(({ version }) => ({ value: version, label: t('version', { version }) }))
