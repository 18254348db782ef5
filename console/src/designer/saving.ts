/** Saving and publishing, without losing one's own changes or overwriting another person's. */
import { shallowRef } from 'vue'

import { api, type Schemas } from '@/api/client'
import { ApiError, hasStatus } from '@/api/errors'
import { objectOf, textOf } from '@/api/json'

import { draftOf, sameDraft, type Draft } from './draft'
import { merged, type Change, type Side } from './merging'
import type { Studio } from './studio'

type Design = Schemas['Design']
const [PUBLISHED, DISABLED] = [1, 2]
const DESIGN = '/workflow-definitions/{definition_id}'

/** What others did to the definition while this page was open. */
export interface OtherWork {
  theirs: Design
  editors: Design['editors']
  changes: Change[]
  /** The version that was published meanwhile. */
  published?: string
}

export interface Attempt {
  sent: Draft
  key: string
}

function bodyOf({ drawing, ...rest }: Draft) {
  const formDefinitionId = textOf(objectOf(rest.options.input_type).form) || null
  return { ...rest, formDefinitionId, definitionJson: { ...drawing } }
}

export function useSaving({ design, stored, effective, dirty, history }: Studio) {
  const path = { definition_id: design.value.id }
  const unchanged = () => ({ 'If-Match': design.value.etag })
  /** Work that clashes with this page's, until the person says whose to keep. */
  const clash = shallowRef<OtherWork>()
  /** Work that has been merged into this page's. */
  const joined = shallowRef<OtherWork>()
  /** A save whose reply never came. Sending it again under its key tells whether it happened. */
  const unanswered = shallowRef<Attempt>()

  function workOf(theirs: Design, changes: Change[]): OtherWork {
    const editors = theirs.editors.filter((editor) => editor.change > design.value.change)
    const published =
      theirs.latestVersion === design.value.latestVersion ? undefined : (theirs.latestVersion ?? undefined)
    return { theirs, editors, changes, published }
  }

  /** Merges a newer state into the page. Gives false if the person must first settle a clash. */
  async function takeIn(theirs: Design, winner?: Side): Promise<boolean> {
    const theirDraft = draftOf(theirs)
    const merge = () => merged(stored.value, effective.value, theirDraft, winner)
    const { draft, changes, clashes } = merge()
    const work = workOf(theirs, changes)
    if (clashes && !winner) {
      clash.value = work
      return false
    }
    const needsDraft = theirs.status === PUBLISHED && !sameDraft(draft, theirDraft)
    const headers = { 'If-Match': theirs.etag }
    design.value = needsDraft ? await api.post(`${DESIGN}/draft`, { path, headers }) : theirs
    // Undoing to a state from before the merge would silently take back the other person's work.
    history.reset(merge().draft)
    ;[stored.value, joined.value, clash.value] = [theirDraft, work, undefined]
    return true
  }

  /** Runs a change under If-Match. `saved` is what the server holds once it has happened. */
  async function change(saved: Draft, send: () => Promise<Design>): Promise<'done' | 'merged' | 'clash'> {
    let reply: Design
    try {
      reply = await send()
    } catch (error) {
      if (!(error instanceof ApiError && error.uncertain)) unanswered.value = undefined
      if (!hasStatus(error, 409)) throw error
      const theirs = await api.get(DESIGN, { path })
      if (theirs.etag === design.value.etag || theirs.status === DISABLED) throw error
      return (await takeIn(theirs)) ? 'merged' : 'clash'
    }
    const ours = design.value.change + 1
    ;[unanswered.value, stored.value] = [undefined, saved]
    // The reply to a repeated call shows the present state, which may hold someone's later change.
    design.value = reply.change === ours ? reply : { ...design.value, change: ours }
    return reply.change === ours || (await takeIn(reply)) ? 'done' : 'clash'
  }

  function put(attempt: Attempt) {
    unanswered.value = attempt
    const headers = { ...unchanged(), 'Idempotency-Key': attempt.key }
    return change(attempt.sent, () => api.put(DESIGN, { path, body: bodyOf(attempt.sent), headers }))
  }

  /** Gives whether the server now holds what the page showed. */
  async function save(): Promise<boolean> {
    for (;;) {
      const earlier = unanswered.value
      const outcome = await put(earlier ?? { sent: effective.value, key: crypto.randomUUID() })
      if (outcome === 'clash') return false
      if (!dirty.value || (outcome === 'done' && !earlier)) return true
    }
  }

  /** Nothing is published that the person has not seen, so a merge stops it. */
  async function publish(reason: string, confirm: string[]): Promise<boolean> {
    joined.value = undefined
    if ((dirty.value || unanswered.value) && !(await save())) return false
    if (joined.value) return false
    const body = { confirm, ...(reason.trim() && { reason }) }
    const send = () => api.post(`${DESIGN}/publish`, { path, body, headers: unchanged() })
    return (await change(stored.value, send)) === 'done'
  }

  async function settle(winner: Side): Promise<boolean> {
    const theirs = await api.get(DESIGN, { path })
    // The choice was about what the dialog listed, so a later change is shown first.
    const isAsShown = theirs.etag === clash.value?.theirs.etag
    return (await takeIn(theirs, isAsShown ? winner : undefined)) && (!dirty.value || save())
  }

  let copy: Design | undefined
  /** Saves the page's draft as a new definition, and gives its id. */
  async function saveCopy(name: string): Promise<string> {
    copy ??= await api.post(`${DESIGN}/copy`, { path, body: { name } })
    await api.put(DESIGN, { path: { definition_id: copy.id }, body: { ...bodyOf(effective.value), name } })
    return copy.id
  }

  return { clash, joined, unanswered, save, publish, settle, saveCopy }
}

export type Saving = ReturnType<typeof useSaving>
