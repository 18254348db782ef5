<script setup lang="ts">
import type { ControlElement } from '@jsonforms/core'
import { rendererProps } from '@jsonforms/vue'
import FieldRow from '@/shared/FieldRow.vue'
import ValueInput from '../inputs/ValueInput.vue'
import { isGrouped } from '../schema'
import { useField } from './control'

const props = defineProps(rendererProps<ControlElement>())
const { control, schema, value, frame } = useField(props)
</script>

<template>
  <FieldRow v-slot="{ id }" v-bind="frame" :group="isGrouped(schema)">
    <ValueInput :id="id" v-model="value" :schema="schema" :disabled="!control.enabled" :invalid="!!frame.mistake" />
  </FieldRow>
</template>
