import { nameOf } from './directory'
import { common } from './messages'

const NAMED = 5

/** A few people's names, and how many more there are. */
export function namesOf(users: readonly string[]): string {
  const distinct = [...new Set(users)]
  const people = distinct
    .slice(0, NAMED)
    .map((user) => nameOf('user', user))
    .join(common('separator'))
  return distinct.length > NAMED ? common('andOthers', { people, n: distinct.length - NAMED }) : people
}

export const actorName = (user: string | null) => (user ? nameOf('user', user) : common('system'))
