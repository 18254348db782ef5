<script setup lang="ts">
/** A labelled text box. */
import FieldRow from './FieldRow.vue'

defineOptions({ inheritAttrs: false })
defineProps<{ label: string; help?: string; required?: boolean; multiline?: boolean }>()
const text = defineModel<string>({ default: '' })
</script>

<template>
  <FieldRow v-slot="{ id }" :label="label" :help="help" :required="required">
    <a-textarea
      v-if="multiline"
      :id="id"
      v-model:value="text"
      v-bind="$attrs"
      :required="required"
      :auto-size="{ minRows: 3, maxRows: 10 }"
    />
    <a-input v-else :id="id" v-model:value="text" v-bind="$attrs" :required="required" />
  </FieldRow>
</template>
