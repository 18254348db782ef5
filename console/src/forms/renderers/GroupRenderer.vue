<script setup lang="ts">
import type { ControlElement } from '@jsonforms/core'
import { DispatchRenderer, rendererProps } from '@jsonforms/vue'
import { computed, watch } from 'vue'
import { isObject, type Json } from '@/api/json'
import FieldRow from '@/shared/FieldRow.vue'
import { isBlank } from '../blanks'
import { useField } from './control'

const props = defineProps(rendererProps<ControlElement>())
const { control, schema, value, frame } = useField(props)

const parts = computed(() =>
  Object.keys(control.value.schema.properties ?? {}).map((key) => ({ type: 'Control', scope: `#/properties/${key}` })),
)
const nested = computed(() => props.uischema.scope !== '#')

// A space may be the start of a text.
const isEmpty = (part: Json | undefined) => (typeof part === 'string' ? !part : isBlank(part))

// An optional group that was emptied is absent, so that its required parts stop being asked for.
watch(value, (now) => {
  const isOptional = nested.value && !control.value.required && schema.value.default === undefined
  if (isOptional && isObject(now) && Object.values(now).every(isEmpty)) value.value = undefined
})
</script>

<template>
  <FieldRow v-bind="nested ? frame : { label: '' }" group>
    <div class="parts" :class="{ nested }">
      <DispatchRenderer
        v-for="part in parts"
        :key="part.scope"
        :schema="control.schema"
        :uischema="part"
        :path="control.path"
        :enabled="control.enabled && undefined"
      />
    </div>
  </FieldRow>
</template>

<style scoped>
.parts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 16px;
}
.nested {
  padding: 12px;
  border: 1px solid var(--line);
  border-radius: 8px;
}
</style>
