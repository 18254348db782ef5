import type { Schemas } from '@/api/client'
import { objectOf, textOf } from '@/api/json'
import { nameOf } from '@/shared/directory'
import { t } from '../messages'

export type Job = Schemas['Job']

export const outcomeName = (outcome: string) => t.or(`outcome.${outcome}`, outcome)

/** What a job was asked to do, in a few words. */
export function subjectOf(job: Job, processTitle: (id: string) => string): string {
  const { user, successor, retention_days, definition, version, dry_run, of, format } = objectOf(job.parameters)
  if (job.kind === 'handover')
    return [user, successor]
      .filter(Boolean)
      .map((id) => nameOf('user', textOf(id)))
      .join(' → ')
  if (job.kind === 'archive')
    return [t('olderThan', { n: retention_days }), dry_run && t('dryRun')].filter(Boolean).join(' · ')
  if (job.kind === 'export') return `${t.or(`export.${textOf(of)}`, textOf(of))} · ${textOf(format)}`
  if (job.kind === 'index') return definition ? processTitle(textOf(definition)) : ''
  const target = version ? t('toVersion', { version }) : t('draft')
  return [processTitle(textOf(definition)), target, dry_run && t('dryRun')].filter(Boolean).join(' · ')
}
