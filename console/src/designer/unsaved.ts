/** Keeps unsaved changes through a reload or a new sign-in, and asks before they are left behind. */
import { useEventListener } from '@vueuse/core'
import { ref, watch } from 'vue'
import { onBeforeRouteLeave, onBeforeRouteUpdate } from 'vue-router'

import type { Schemas } from '@/api/client'
import { parseJson, stringifyJson } from '@/api/json'
import { useFeedback } from '@/shared/feedback'
import { useUnsent } from '@/shared/unsent'

import type { Draft } from './draft'
import { t } from './messages'
import type { Attempt, Saving } from './saving'
import type { Studio } from './studio'

/** The page as it was, with the state that it started from, so that the next save merges as it would have. */
interface Kept {
  from: Pick<Schemas['Design'], 'etag' | 'change' | 'latestVersion' | 'status'>
  stored: Draft
  draft: Draft
  unanswered?: Attempt
}

export function useUnsaved({ design, draft, stored, dirty, history }: Studio, { unanswered }: Saving) {
  const { confirm } = useFeedback()
  const text = ref('')
  const unsent = useUnsent(`design:${design.value.id}`, { text })
  const restored = ref(Boolean(text.value))
  if (text.value) {
    const kept = parseJson(text.value) as unknown as Kept
    design.value = { ...design.value, ...kept.from }
    ;[stored.value, unanswered.value] = [kept.stored, kept.unanswered]
    history.reset(kept.draft)
  }

  let abandoned = false
  watch([draft, stored, unanswered], () => {
    const { etag, change, latestVersion, status } = design.value
    const from = { etag, change, latestVersion, status }
    const kept: Kept = { from, stored: stored.value, draft: draft.value, unanswered: unanswered.value }
    text.value = dirty.value ? stringifyJson(kept) : ''
    restored.value &&= dirty.value
  })

  /** Lets the changes go, so that the page can be left or loaded afresh. */
  function abandon() {
    abandoned = true
    unsent.forget()
  }

  async function mayLeave() {
    if (!dirty.value || abandoned) return true
    const question = { title: t('leave.title'), content: t('leave.text'), okText: t('leave.ok'), danger: true }
    if (await confirm(question)) abandon()
    return abandoned
  }
  onBeforeRouteLeave(mayLeave)
  onBeforeRouteUpdate(mayLeave)
  useEventListener('beforeunload', (event) => dirty.value && !abandoned && event.preventDefault())

  return { restored, abandon }
}
