import type { Schemas } from '@/api/client'

import { t } from './messages'

export type Permission = Schemas['Me']['permissions'][number]

export const permissionName = (permission: Permission) => t(`permission.${permission}`)
