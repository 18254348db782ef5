/** Puts a message id and its parameters into the reader's language. */
import { isObject, objectOf, textOf } from '@/api/json'
import { language, say } from '@/shared/i18n'

import { catalogue } from './catalogue'
import { joined, showValue, type Names } from './values'

export type { Names }

/** A problem, an incident or an error's details. One that was stored without an id has only `message`. */
export interface Worded {
  message?: unknown
  message_id?: unknown
  message_params?: unknown
}

const PLACEHOLDER = /\{\{|\}\}|\{(\w+)(?::([^{}]*))?\}/g

function show(value: unknown, kind: string, names: Names): string {
  if (kind.includes('|')) {
    const count = Array.isArray(value) ? value.length : Number(value)
    return kind.split('|')[count === 1 ? 0 : 1] ?? ''
  }
  const [itemKind = '', conjunction = ''] = kind.split('/')
  if (Array.isArray(value)) {
    const items = value.map((each) => show(each, itemKind, names))
    return joined(items, conjunction)
  }
  return isObject(value) && value.message_id ? phrase(value, names) : showValue(value, itemKind, names)
}

function phrase({ message, message_id: id, message_params: params }: Worded, names: Names): string {
  const template = catalogue.value.get(textOf(id))?.[language.value]
  if (template === undefined) return textOf(message)
  return template.replace(PLACEHOLDER, (whole, name?: string, kind: string = '') =>
    name ? show(objectOf(params)[name], kind, names) : whole.charAt(0),
  )
}

/** The whole sentence. `names` supplies the labels and titles that only the screen knows. */
export function describe(worded: Worded, names: Names = {}): string {
  const text = phrase(worded, names)
  if (!text || !worded.message_id || worded.message_id === 'common.text') return text
  const stop = /[.?!。？！]$/.test(text) ? '' : language.value === 'zh' ? '。' : '.'
  return text.charAt(0).toUpperCase() + text.slice(1) + stop
}

/** A problem in a list that does not show its step: the step's title comes first. */
export function describeProblem(problem: Worded, names: Names = {}): string {
  const { at } = objectOf(problem.message_params)
  const text = describe(problem, names)
  return at ? showValue(at, 'step', names) + say([': ', '：']) + text : text
}

/** The same words for a mistake that the console finds before it asks the server. */
export const word = (id: string, params: Record<string, unknown> = {}, names?: Names) =>
  describe({ message_id: id, message_params: params }, names)
