import { App } from 'ant-design-vue'
import { ref, type VNode } from 'vue'

import { ApiError, HeldForReview } from '@/api/errors'
import { describe, type Names } from '@/wording/describe'

import { common } from './messages'

/** Why something failed, in the reader's language. */
export function describeError(error: unknown, names?: Names): string {
  if (error instanceof HeldForReview) return common('heldForReview', { number: error.number })
  if (error instanceof ApiError && error.details.message_id && error.details.message_id !== 'common.text')
    return describe({ ...error.details, message: error.message }, names)
  if (error instanceof ApiError) return common.or(`error.${error.status}`, error.message, { message: error.message })
  return error instanceof Error ? error.message : String(error)
}

interface Question {
  title: string
  content?: string | VNode
  okText: string
  danger?: boolean
}

/** Toasts and questions in the console's theme and language. */
export function useFeedback() {
  const { message, modal } = App.useApp()
  const confirm = ({ danger, ...texts }: Question) =>
    new Promise<boolean>((answer) =>
      modal.confirm({
        ...texts,
        cancelText: common('cancel'),
        okButtonProps: { danger },
        onOk: () => answer(true),
        onCancel: () => answer(false),
      }),
    )
  /** A change that is held has not failed. It says so, and offers the request. */
  function held(error: unknown) {
    if (!(error instanceof HeldForReview)) return false
    const question = { title: describeError(error), okText: common('openRequest') }
    modal.confirm({
      ...question,
      cancelText: common('close'),
      onOk: () => location.assign(`#/requests/${error.requestId}`),
    })
    return true
  }
  return { message, confirm, held }
}

/** Something that a button does: it ignores clicks while it runs, and shows why it failed. */
export function useAction<A extends unknown[]>(work: (...values: A) => Promise<unknown>) {
  const { message, held } = useFeedback()
  const busy = ref(false)
  async function run(...values: A) {
    if (busy.value) return
    busy.value = true
    try {
      await work(...values)
    } catch (error) {
      if (!held(error)) void message.error(describeError(error), 6)
    } finally {
      busy.value = false
    }
  }
  return { run, busy }
}
