<script setup lang="ts">
/** A labelled text box. */
import { useTemplateRef } from 'vue'

import FieldRow from './FieldRow.vue'
import { t } from './inputMessages'
import { useValidity } from './validity'

defineOptions({ inheritAttrs: false })
const props = defineProps<{ label: string; name?: string; help?: string; required?: boolean; multiline?: boolean }>()
const text = defineModel<string>({ default: '' })

// To the browser, spaces alone fill a required box.
const row = useTemplateRef<{ $el: HTMLElement }>('row')
useValidity(
  () => row.value?.$el.querySelector<HTMLInputElement>('input, textarea'),
  () => (props.required && !text.value.trim() ? t('blank') : ''),
)
</script>

<template>
  <FieldRow ref="row" v-slot="{ id }" :label="label" :name="name" :help="help" :required="required">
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
