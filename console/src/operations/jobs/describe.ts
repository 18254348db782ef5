import type { Schemas } from '@/api/client'
import { objectOf, textOf } from '@/api/json'
import { nameOf } from '@/shared/directory'
import { t } from '../messages'

export type Job = Schemas['Job']

export const outcomeName = (outcome: string) => t.or(`outcome.${outcome}`, outcome)

/** What a job was asked to do, in a few words. */
export function subjectOf(job: Job, processTitle: (id: string) => string): string {
  const { user, successor, retention_days, definition, version, dry_run } = objectOf(job.parameters)
  if (job.kind === 'handover')
    return [user, successor]
      .filter(Boolean)
      .map((id) => nameOf('user', textOf(id)))
      .join(' → ')
  if (job.kind === 'archive') return retention_days === undefined ? '' : t('olderThan', { n: retention_days })
  const target = version ? t('toVersion', { version }) : t('draft')
  return [processTitle(textOf(definition)), target, dry_run && t('dryRun')].filter(Boolean).join(' · ')
}
