/** The server's messages in both languages, read from the files that the server reads. */
import type { Language } from '@/shared/i18n'

export type Entry = Record<Language, string>

const areas = import.meta.glob<Record<string, Entry>>('../../../layers/core/signoff_core/messages/*.json', {
  eager: true,
  import: 'default',
})

export const entries = new Map(Object.values(areas).flatMap((area) => Object.entries(area)))
