<script setup lang="ts">
/** A labelled picker of people, or of other entries of the directory. */
import type { DirectoryKind, Offering } from './directory'
import DirectorySelect from './DirectorySelect.vue'
import FieldRow from './FieldRow.vue'

const { kind = 'user' } = defineProps<
  {
    label: string
    kind?: DirectoryKind
    help?: string
    required?: boolean
    single?: boolean
    openEnded?: boolean
  } & Offering
>()
const ids = defineModel<string[]>({ default: () => [] })
</script>

<template>
  <FieldRow v-slot="{ id }" :label="label" :help="help" :required="required">
    <DirectorySelect
      :id="id"
      v-model="ids"
      :kind="kind"
      :single="single"
      :open-ended="openEnded"
      v-bind="{ inactive, except, search }"
    />
  </FieldRow>
</template>
