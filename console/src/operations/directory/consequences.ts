/** What would go wrong if a person's entry were saved as drafted, in sentences to confirm first. */
import { api, type Schemas } from '@/api/client'
import { me } from '@/session/session'
import { allPages } from '@/shared/loading'
import { common } from '@/shared/messages'

import { t } from '../messages'
import { permissionNames, type Permission } from '../permissions'

const LARGEST_PAGE = 100

async function departmentsLedOnlyBy(id: string) {
  const all = await allPages((cursor) => api.get('/v1/departments', { query: { cursor, limit: LARGEST_PAGE } }))
  const alone = []
  for (const department of all.filter(({ leaders }) => leaders.includes(id))) {
    const others = department.leaders.filter((leader) => leader !== id).slice(0, LARGEST_PAGE)
    const query = { ids: others.join(','), active: true }
    if (!others.length || !(await api.get('/v1/users', { query })).items.length) alone.push(department)
  }
  return alone
}

function describeMention({ title, steps, manages }: Schemas['Mention']): string[] {
  const process = title === null ? t('hiddenProcess') : `“${title}”`
  const named = steps.length
    ? t('namedAt', { process, steps: steps.join(common('separator')) })
    : t('namedIn', { process })
  return [...(steps.length || !manages ? [named] : []), ...(manages ? [t('managerOf', { process })] : [])]
}

export async function consequencesOf(user: Schemas['UserView'], draft: { active: boolean; permissions: Permission[] }) {
  const isSelf = user.id === me.value?.user?.id
  if (draft.active || !user.active) {
    const lost = isSelf ? (user.permissions ?? []).filter((each) => !draft.permissions.includes(each)) : []
    return lost.length ? [t('ownPermissions', { names: permissionNames(lost) })] : []
  }
  const [departments, mentions] = await Promise.all([
    departmentsLedOnlyBy(user.id),
    allPages((cursor) => api.get('/v1/users/{user_id}/mentions', { path: { user_id: user.id }, query: { cursor } })),
  ])
  return [
    ...(isSelf ? [t('ownAccount')] : []),
    ...departments.map(({ name }) => t('onlyLeader', { name })),
    ...mentions.flatMap(describeMention),
  ]
}
