import { api, type Schemas } from '@/api/client'
import { saveFile } from '@/shared/browser'

/** With no version: the open draft, else the latest. */
export async function exportPackage({ id, code }: Schemas['DesignSummary'], version?: string) {
  const archive = await api.file('/api/workflows/{workflow_id}/package', {
    path: { workflow_id: id },
    query: { version },
  })
  saveFile(archive, `${code}${version ? `-${version}` : ''}.csapkg.zip`)
}
