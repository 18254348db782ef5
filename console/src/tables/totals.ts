import type { Schemas } from '@/api/client'
import { t } from './messages'

export const STARTER = '$starter.id'

export const keyName = (field: string) => (field === STARTER ? t('starter') : field)

export const periodName = ({ period }: Schemas['Total']) =>
  typeof period === 'number' ? t('lastDays', { days: period }) : t(`period.${period}`)
