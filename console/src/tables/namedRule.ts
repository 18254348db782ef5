/** Edits a calendar or a total. One PUT under its name both creates and replaces it. */
import { shallowRef } from 'vue'

import { ifMatch, NO_RESOURCE, type Editable } from '@/api/client'
import { isClash } from '@/api/errors'
import { useEditing } from '@/shared/editing'

import { t } from './messages'

interface Options<Rule, Draft> {
  kind: 'calendar' | 'total'
  /** Undefined for a new one. */
  rule: Rule | undefined
  draftOf: (rule?: Rule) => Draft
  read: (rule: Rule) => Promise<Rule>
  put: (draft: Draft, headers: Record<string, string>) => Promise<Rule>
  reload: () => Promise<void>
}

export function useNamedRule<Rule extends Editable & { name: string }, Draft extends object>(
  options: Options<Rule, Draft>,
) {
  const { kind, rule, draftOf, read, put, reload } = options
  const { draft, save, editing } = useEditing<Rule, Draft>({
    name: `${kind}:${rule?.name ?? ''}`,
    resource: shallowRef(rule),
    draftOf,
    read,
    update: (changes, headers, stored) => put({ ...draftOf(stored), ...changes }, headers),
    create: (typed) =>
      put(typed, ifMatch(NO_RESOURCE)).catch((error: unknown) => {
        throw isClash(error) ? new Error(t(`${kind}Exists`)) : error
      }),
  })

  async function submit() {
    const saved = await save()
    await reload()
    return saved
  }

  return { draft, editing, submit }
}
