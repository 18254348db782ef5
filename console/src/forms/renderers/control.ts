import type { ControlElement } from '@jsonforms/core'
import { useJsonFormsControl, type ControlProps } from '@jsonforms/vue'
import { computed, inject } from 'vue'
import { objectOf, textOf, type Json } from '@/api/json'
import { emptied } from '../blanks'
import { decodeData, encodeData } from '../keys'
import { MISTAKES } from '../validation'

export const WHOLE: ControlElement = Object.freeze({ type: 'Control', scope: '#' })

export const sourceOf = (encoded: unknown) => objectOf(objectOf(encoded)['x-source'])

/** A JSON Forms control, in terms of the real schema and data. */
export function useField(props: ControlProps) {
  const { control, handleChange } = useJsonFormsControl(props)
  const mistakes = inject(MISTAKES)
  const schema = computed(() => sourceOf(control.value.schema))
  const value = computed({
    get: () => decodeData(control.value.data),
    set: (next: Json | undefined) =>
      handleChange(control.value.path, encodeData(next === undefined ? emptied(schema.value) : next)),
  })
  const frame = computed(() => ({
    label: textOf(control.value.schema.title),
    help: textOf(schema.value.description),
    required: control.value.required,
    mistake: mistakes?.value.get(control.value.path),
  }))
  return { control, schema, value, frame }
}
