import { hasStatus } from '@/api/errors'

import { t } from '../messages'

/** An import overwrites, so "add" first makes sure that `reading` the id finds nothing. */
export async function requireFree(id: string, reading: Promise<unknown>) {
  const taken = await reading.catch((error: unknown) => (hasStatus(error, 404) ? undefined : Promise.reject(error)))
  if (taken) throw new Error(t('idTaken', { id }))
}
