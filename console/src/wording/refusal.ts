/** Connects a form's refusal with its fields: their labels word it, and the one at fault is marked. */
import { computed, inject, onScopeDispose, provide, shallowReactive, shallowRef, watch } from 'vue'
import type { ComputedRef, InjectionKey, ShallowRef } from 'vue'

import { ApiError } from '@/api/errors'
import { textOf } from '@/api/json'
import { describeError } from '@/shared/feedback'

import type { Names } from './values'

interface Field {
  name?: string
  label: string
}
interface Form {
  refusal: ShallowRef<unknown>
  refusalText: ComputedRef<string>
  /** The dotted path of the input at fault. */
  path: ComputedRef<string>
  fields: Set<Field>
  isAtFault: (field: Field) => boolean
}

const FORM: InjectionKey<Form> = Symbol('form')

/** For the component that sends a form. Put what the call threw in `refusal`, and show `refusalText`. */
export function useRefusal(known: Names = {}) {
  const refusal = shallowRef<unknown>()
  const details = computed(() => (refusal.value instanceof ApiError ? refusal.value.details : {}))
  const fields = shallowReactive(new Set<Field>())
  const fieldAt = (path: string) => [...fields].find(({ name }) => name && `${path}.`.startsWith(`${name}.`))
  // A request's data may have a field with the name of a key of the body, such as `title`.
  const inData = computed(() => details.value.message_id === 'schema.violated')
  const labelOf = (path: string) => known.field?.(path) ?? (inData.value ? undefined : fieldAt(path)?.label)
  const names: Names = { ...known, field: labelOf }
  const refusalText = computed(() => (refusal.value ? describeError(refusal.value, names) : ''))
  const path = computed(() => textOf(details.value.field))
  const marked = computed(() => (inData.value ? undefined : fieldAt(path.value)))

  // A dialog may send the data of the page behind it.
  const outer = inject(FORM, undefined)
  if (outer) watch(refusal, (now) => (outer.refusal.value = inData.value ? now : undefined))

  provide(FORM, { refusal, refusalText, path, fields, isAtFault: (field) => field === marked.value })
  return { refusal, refusalText, names, marked }
}

/** For a field inside such a form: the refusal's text while this field is the one at fault. */
export function useFieldRefusal(field: Field) {
  const form = inject(FORM, undefined)
  form?.fields.add(field)
  onScopeDispose(() => form?.fields.delete(field))
  return computed(() => (form?.isAtFault(field) ? form.refusalText.value : undefined))
}

/** For a request's data inside such a form: the path and text of the refusal, until the data changes. */
export function useDataRefusal(data: () => unknown) {
  const form = inject(FORM, undefined)
  const mended = shallowRef<unknown>()
  watch(data, () => (mended.value = form?.refusal.value))
  return computed(() =>
    form?.path.value && form.refusal.value !== mended.value
      ? { path: form.path.value.split('.'), text: form.refusalText.value }
      : undefined,
  )
}
