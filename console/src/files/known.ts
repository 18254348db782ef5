/** What this tab knows of files. A field holds only an id, so names come from here. */
import { useSessionStorage } from '@vueuse/core'
import { shallowReactive } from 'vue'

import type { Schemas } from '@/api/client'

import { t } from './messages'

export interface KnownFile {
  name: string
  size: number
  /** A request that holds it, and from which it can be downloaded. */
  instanceId?: string
  /** The content, for a file that was picked since the page loaded. */
  picked?: File
}

const inMemory = shallowReactive(new Map<string, KnownFile>())
// An unsent form outlives a reload, and so must the names of its files.
const uploaded = useSessionStorage<Record<string, KnownFile>>('signoff.uploads', {})

export const knownFile = (id: string): KnownFile | undefined => inMemory.get(id) ?? uploaded.value[id]
export const fileName = (id: string) => knownFile(id)?.name ?? t('unnamed')

export function rememberUpload(id: string, picked: File) {
  const { name, size } = picked
  uploaded.value[id] = { name, size }
  inMemory.set(id, { name, size, picked })
}

export function rememberAttachments(
  instanceId: string,
  attachments: Pick<Schemas['Attachment'], 'id' | 'name' | 'size'>[],
) {
  for (const { id, name, size } of attachments) inMemory.set(id, { name, size, instanceId })
}

/** Learns the files of a request's history. A removed file keeps its name, and can no longer be opened. */
export function rememberHistory(instanceId: string, events: Schemas['HistoryEvent'][]) {
  for (const { type, attachment_id: id, name, size } of events) {
    if (!id || !name) continue
    if (type === 'attachment.added') inMemory.set(id, { name, size: size ?? 0, instanceId })
    else inMemory.set(id, { name, size: inMemory.get(id)?.size ?? 0 })
  }
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`
}
