import type { Schemas } from '@/api/client'
import { common } from '@/shared/messages'

import { t } from './messages'

export type Permission = Schemas['Me']['permissions'][number]

export const permissionName = (permission: Permission) => t(`permission.${permission}`)
export const permissionNames = (permissions: Permission[]) => permissions.map(permissionName).join(common('separator'))
