<script setup lang="ts" generic="Value extends string">
/** A labelled choice of one, each option on its own line. */
import FieldRow from './FieldRow.vue'

defineProps<{ label: string; options: { value: Value; label: string }[] }>()
const chosen = defineModel<Value>()
</script>

<template>
  <FieldRow v-slot="{ id }" :label="label" group>
    <a-radio-group v-model:value="chosen" :name="id" :options="options" style="display: grid; gap: 6px" />
  </FieldRow>
</template>
