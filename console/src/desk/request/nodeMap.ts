import { t } from './messages'

/** Lines of `old = new`, as a migration's node map. */
export function readNodeMap(text: string): Record<string, string> {
  const lines = text.split('\n').filter((line) => line.trim())
  return Object.fromEntries(
    lines.map((line) => {
      const ids = line.split('=').map((id) => id.trim())
      if (ids.length !== 2 || !ids.every(Boolean)) throw new Error(t('badNodeMap', { line }))
      return ids
    }),
  )
}
