/** Moves content to and from the file store. Its addresses carry their own permission, so the token stays here. */
import { useBase64 } from '@vueuse/core'

import { api } from '@/api/client'
import { saveFile } from '@/shared/browser'

import { knownFile, rememberUpload } from './known'
import { t } from './messages'

export const LARGEST_FILE = 25 * 1024 * 1024

async function atStore(url: string, request?: RequestInit) {
  const response = await fetch(url, request).catch(() => Promise.reject(new Error(t('storageUnreachable'))))
  if (!response.ok) throw new Error(t('storageRefused', { status: response.status }))
  return response
}

/** Uploads a file, and gives the id by which a command attaches it. */
export async function upload(file: File): Promise<string> {
  // Two files can share a name and a size, and must not be taken for a double click.
  const headers = { 'Idempotency-Key': crypto.randomUUID() }
  const { id, url, fields } = await api.post('/v1/uploads', { body: { name: file.name, size: file.size }, headers })
  const form = new FormData()
  for (const [name, value] of Object.entries({ ...fields, file })) form.append(name, value)
  await atStore(url, { method: 'POST', body: form })
  await api.post('/v1/uploads/{upload_id}/complete', { path: { upload_id: id } })
  rememberUpload(id, file)
  return id
}

const running = new Set<Promise<unknown>>()

/** Has `uploadsEnded` wait for this work. */
export function track(work: Promise<unknown>) {
  running.add(work)
  return work.finally(() => running.delete(work))
}

/** Resolves when every upload that a form began has either reached the form or failed. */
export async function uploadsEnded() {
  while (running.size) await Promise.allSettled(running)
}

async function addressOf(attachment_id: string) {
  const path = { instance_id: knownFile(attachment_id)?.instanceId ?? '', attachment_id }
  return (await api.get('/v1/instances/{instance_id}/attachments/{attachment_id}', { path, query: { archived: true } }))
    .url
}

export const contentOf = async (id: string): Promise<Blob> =>
  knownFile(id)?.picked ?? (await atStore(await addressOf(id))).blob()

export async function download(id: string) {
  const picked = knownFile(id)?.picked
  if (picked) saveFile(new Blob([picked], { type: 'application/octet-stream' }), picked.name)
  else location.assign(await addressOf(id))
}

/** A file's bytes as base64, which is how a JSON body carries them. */
export const base64Of = (file: File) =>
  useBase64(file)
    .execute()
    .then((url) => url.slice(url.indexOf(',') + 1))
