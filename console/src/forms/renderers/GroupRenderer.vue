<script setup lang="ts">
import type { ControlElement } from '@jsonforms/core'
import { DispatchRenderer, rendererProps } from '@jsonforms/vue'
import { computed, watch } from 'vue'
import { isObject } from '@/api/json'
import FieldRow from '@/shared/FieldRow.vue'
import { useField } from './control'

const props = defineProps(rendererProps<ControlElement>())
const { control, value, frame } = useField(props)

const parts = computed(() =>
  Object.keys(control.value.schema.properties ?? {}).map((key) => ({ type: 'Control', scope: `#/properties/${key}` })),
)
const nested = computed(() => props.uischema.scope !== '#')

// An optional group that was emptied is absent, so that its required parts stop being asked for.
watch(value, (now) => {
  if (nested.value && !control.value.required && isObject(now) && !Object.keys(now).length) value.value = undefined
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
