<script setup lang="ts">
import type { ControlElement } from '@jsonforms/core'
import { rendererProps } from '@jsonforms/vue'
import { inject } from 'vue'
import { textOf } from '@/api/json'
import { describeError } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { COMPUTED } from '../computing'
import { displayed } from '../display'
import { decodeKey } from '../keys'
import { useField } from './control'

const props = defineProps(rendererProps<ControlElement>())
const { control, schema, frame } = useField(props)
const answer = inject(COMPUTED, undefined)
</script>

<template>
  <FieldRow
    v-slot="{ id }"
    :label="frame.label"
    :help="answer?.error ? describeError(answer.error) : textOf(schema.description)"
  >
    <output :id="id" :aria-busy="answer?.stale" :class="{ muted: answer?.stale }">
      {{ displayed(answer?.values[decodeKey(control.path)], schema) }}
    </output>
  </FieldRow>
</template>

<style scoped>
output {
  padding: 5px 11px;
  font-weight: 600;
  background: var(--ground);
  border-radius: 6px;
}
</style>
