/** How a message's parameter is shown, by the kind that its placeholder names. */
import { isObject, stringifyJson, textOf } from '@/api/json'
import { t as settingText } from '@/designer/settings/messages'
import { nameOf } from '@/shared/directory'
import { formatDuration, formatTime } from '@/shared/format'
import { language, say } from '@/shared/i18n'

import { bodyKeys, terms } from './terms'

/** Lookups by a field's dotted path or a cell's id. Each gives undefined for one that it does not know. */
export type Names = Partial<Record<'field' | 'step' | 'edge' | 'process', (id: string) => string | undefined>>

/** The designer makes ids such as `node_1761c01a-…`, which mean nothing to a reader. */
const GENERATED_ID = /[0-9a-f]{8}-[0-9a-f]{4}/

const quoted = (text: string) => `“${text}”`

export function joined(items: string[], conjunction: string): string {
  if (conjunction === 'lines') return items.join(say(['; ', '；']))
  const type = conjunction === 'or' ? 'disjunction' : 'conjunction'
  return new Intl.ListFormat(language.value === 'zh' ? 'zh-CN' : 'en-GB', { type }).format(items)
}

function formatBytes(bytes: number): string {
  if (bytes < 1024) return say([`${bytes} bytes`, `${bytes} 字节`])
  const [unit, size] = bytes < 1024 ** 2 ? ['KB', 1024] : ['MB', 1024 ** 2]
  return `${Number((bytes / size).toFixed(1))} ${unit}`
}

export function showValue(value: unknown, kind: string, names: Names): string {
  const id = textOf(isObject(value) ? value.id : value)
  const title = isObject(value) && value.title !== id ? textOf(value.title) : ''
  switch (kind) {
    case 'step':
    case 'titled': {
      const known = names.step?.(id) || title || (GENERATED_ID.test(id) ? '' : id)
      return known ? quoted(known) : say(['an untitled step', '未命名节点'])
    }
    case 'edge':
      return names.edge?.(id) ?? say(['a connection', '一条连线'])
    case 'field':
      return names.field?.(id) || title || bodyKeys.or(id.split('.').at(-1) ?? '', id)
    case 'setting':
      return quoted(settingText.or(id, id))
    case 'term':
      return terms.or(id.toLowerCase(), id)
    case 'process':
      return quoted(names.process?.(id) || title || id)
    case 'user':
    case 'dept':
      return nameOf(kind, id)
    case 'role':
    case 'post':
    case 'group':
    case 'quoted':
      return quoted(title || id)
    case 'number':
      return new Intl.NumberFormat('en', { maximumFractionDigits: 20 }).format(id as `${number}`)
    case 'bytes':
      return formatBytes(Number(id))
    case 'duration':
      return formatDuration(Number(id))
    case 'time':
      return formatTime(Number(id))
  }
  return title || id || (value === '' ? '' : stringifyJson(value))
}
