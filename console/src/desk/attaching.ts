import { api } from '@/api/client'
import { describeError, useFeedback } from '@/shared/feedback'

import { t } from './messages'

export const LARGEST_FILE = 25 * 1024 * 1024

async function attach(instance_id: string, file: File) {
  const body = { name: file.name, size: file.size }
  const upload = await api.post('/v1/instances/{instance_id}/attachments', { path: { instance_id }, body })
  const form = new FormData()
  for (const [name, value] of Object.entries({ ...upload.fields, file })) form.append(name, value)
  // The address carries its own permission, and may be another host's: the token stays here.
  const { ok, status } = await fetch(upload.url, { method: 'POST', body: form })
  if (!ok) throw new Error(t('uploadRefused', { status }))
  const path = { instance_id, attachment_id: upload.id }
  await api.post('/v1/instances/{instance_id}/attachments/{attachment_id}/complete', { path })
}

/** Attaches each file that it can, and names the others. */
export function useAttaching() {
  const { message } = useFeedback()
  return async (instanceId: string, files: File[]) => {
    for (const file of files) {
      await attach(instanceId, file).catch((error: unknown) => {
        void message.error(t('notAttached', { name: file.name, reason: describeError(error) }), 10)
      })
    }
  }
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`
}
