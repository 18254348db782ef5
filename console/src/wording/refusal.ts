/** Connects a form's refusal with its fields: their labels word it, and the one at fault is marked. */
import { computed, inject, onScopeDispose, provide, shallowReactive, shallowRef, type InjectionKey } from 'vue'

import { ApiError } from '@/api/errors'
import { textOf } from '@/api/json'
import { describeError } from '@/shared/feedback'

import type { Names } from './values'

interface Field {
  name?: string
  label: string
}
interface Form {
  fields: Set<Field>
  mistakeOf: (field: Field) => string | undefined
}

const FORM: InjectionKey<Form> = Symbol('form')

/** For the component that sends a form. Put what the call threw in `refusal`, and show `refusalText`. */
export function useRefusal(known: Names = {}) {
  const refusal = shallowRef<unknown>()
  const fields = shallowReactive(new Set<Field>())
  const fieldAt = (path: string) => [...fields].find(({ name }) => name === path)
  const names: Names = { ...known, field: (path) => known.field?.(path) ?? fieldAt(path)?.label }
  const refusalText = computed(() => (refusal.value ? describeError(refusal.value, names) : ''))
  const atFault = computed(() => (refusal.value instanceof ApiError ? textOf(refusal.value.details.field) : ''))
  const mistakeOf = ({ name }: Field) =>
    name && `${atFault.value}.`.startsWith(`${name}.`) ? refusalText.value : undefined
  provide(FORM, { fields, mistakeOf })
  return { refusal, refusalText, names }
}

/** For a field inside such a form: the refusal's text while this field is the one at fault. */
export function useFieldRefusal(field: Field) {
  const form = inject(FORM, undefined)
  form?.fields.add(field)
  onScopeDispose(() => form?.fields.delete(field))
  return computed(() => form?.mistakeOf(field))
}
