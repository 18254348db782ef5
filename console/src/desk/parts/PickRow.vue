<script setup lang="ts">
/** A labelled picker of people, or of other entries of the directory. */
import FieldFrame from '@/forms/renderers/FieldFrame.vue'
import type { DirectoryKind } from '@/shared/directory'
import DirectorySelect from '@/shared/DirectorySelect.vue'

const { kind = 'user' } = defineProps<{
  label: string
  kind?: DirectoryKind
  help?: string
  required?: boolean
  single?: boolean
  openEnded?: boolean
}>()
const ids = defineModel<string[]>({ default: () => [] })
</script>

<template>
  <FieldFrame v-slot="{ id }" :label="label" :help="help" :required="required">
    <DirectorySelect :id="id" v-model="ids" :kind="kind" :single="single" :open-ended="openEnded" />
  </FieldFrame>
</template>
