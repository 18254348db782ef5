<script setup lang="ts">
/** A form for an object. With no declared fields, or with `extensible`, people can also name fields of their own. */
import { UPDATE_DATA, type Middleware } from '@jsonforms/core'
import { JsonForms } from '@jsonforms/vue'
import { computed, nextTick, provide, ref, useTemplateRef, watch } from 'vue'
import { objectOf, type JsonObject } from '@/api/json'
import { uploadsEnded } from '@/files/transfer'
import { boxesAreValid } from '@/shared/validity'
import { useDataRefusal } from '@/wording/refusal'
import FreeFields from './inputs/FreeFields.vue'
import { decodeData, encodeData, encodeSchema } from './keys'
import { RENDERERS, WHOLE } from './renderers'
import { computedNames, fieldsOf, flattened, withNewDefaults } from './schema'
import { MISTAKES, mistakesIn, pathOf } from './validation'

const props = defineProps<{ schema?: JsonObject | null; extensible?: boolean }>()
const data = defineModel<JsonObject>({ default: () => ({}) })

const flat = computed(() => flattened(props.schema ?? {}))
const declared = computed(() => fieldsOf(flat.value).map((field) => field.name))
const encodedSchema = computed(() => encodeSchema(flat.value))
const encodedData = computed(() => encodeData(data.value))

const keepModel: Middleware = (state, action, reduce) => {
  const next = reduce(state, action)
  if (action.type === UPDATE_DATA)
    data.value = objectOf(withNewDefaults(flat.value, objectOf(decodeData(next.data)), data.value))
  return next
}

const tried = ref(false)
const mistakes = computed(() => (tried.value ? mistakesIn(flat.value, data.value) : new Map<string, string>()))
const refused = useDataRefusal(() => data.value)
const marks = computed(() => {
  const fault = refused.value
  return fault ? new Map(mistakes.value).set(pathOf(fault.path, data.value).join('.'), fault.text) : mistakes.value
})
provide(MISTAKES, marks)

const root = useTemplateRef('root')

watch(refused, (now) => now && root.value?.querySelector('.mistaken')?.scrollIntoView({ block: 'center' }), {
  flush: 'post',
})

/** Waits for uploads, shows the mistakes from now on, and moves to the first. */
async function validate(): Promise<boolean> {
  await uploadsEnded()
  tried.value = true
  await nextTick()
  const first = root.value?.querySelector('.mistaken')
  first?.scrollIntoView({ block: 'center' })
  first?.querySelector<HTMLElement>('input, textarea, button')?.focus()
  return !mistakes.value.size && boxesAreValid(root.value)
}
defineExpose({ validate })
</script>

<template>
  <div ref="root" class="stack">
    <JsonForms
      v-if="declared.length"
      :schema="encodedSchema"
      :uischema="WHOLE"
      :data="encodedData"
      :renderers="RENDERERS"
      :middleware="keepModel"
      validation-mode="NoValidation"
    />
    <FreeFields
      v-if="extensible || declared.length === computedNames(flat).length"
      v-model="data"
      :declared="declared"
    />
  </div>
</template>
