<script setup lang="ts">
/** The field that each header of a file is read as. The model holds only what a person has chosen. */
import { computed } from 'vue'
import FieldRow from '@/shared/FieldRow.vue'
import { t } from './messages'

const props = defineProps<{ read: Record<string, string>; fields: string[] }>()
const chosen = defineModel<Record<string, string>>({ required: true })

const ATTRIBUTE = 'attributes.'

const options = computed(() => [
  { value: '', label: t('leaveOut') },
  ...props.fields.map((value) => ({ value, label: t.or(`field.${value}`, value) })),
  ...(props.fields.includes('manager') ? [{ value: ATTRIBUTE, label: t('attribute') }] : []),
])

function choose(header: string, field: string) {
  const suggested = header.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_')
  chosen.value = { ...chosen.value, [header]: field === ATTRIBUTE ? ATTRIBUTE + suggested : field }
}
</script>

<template>
  <div class="columns" role="group" :aria-label="t('columns')">
    <FieldRow v-for="(field, header) in read" :key="header" v-slot="{ id }" :label="header">
      <a-select
        :id="id"
        :value="field.startsWith(ATTRIBUTE) ? ATTRIBUTE : field || (header in chosen ? '' : undefined)"
        :placeholder="t('unread')"
        :options="options"
        :virtual="false"
        @select="choose(header, String($event))"
      />
      <a-input
        v-if="field.startsWith(ATTRIBUTE)"
        :key="field"
        :default-value="field.slice(ATTRIBUTE.length)"
        :aria-label="t('attributeName', { header })"
        @blur="choose(header, ATTRIBUTE + ($event.target as HTMLInputElement).value.trim())"
      />
    </FieldRow>
  </div>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(160px, 1fr));
  gap: 12px;
}
</style>
