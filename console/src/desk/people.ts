import { nameOf } from '@/shared/directory'

import { t } from './messages'

const NAMED = 5

/** A few people's names, and how many more there are. */
export function namesOf(users: readonly string[]): string {
  const distinct = [...new Set(users)]
  const people = distinct
    .slice(0, NAMED)
    .map((user) => nameOf('user', user))
    .join(t('separator'))
  return distinct.length > NAMED ? t('andOthers', { people, n: distinct.length - NAMED }) : people
}

export const actorName = (user: string | null) => (user ? nameOf('user', user) : t('system'))
