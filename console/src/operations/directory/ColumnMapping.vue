<script setup lang="ts">
/** The field that each header of a file is read as. The model holds only what a person has chosen. */
import { computed } from 'vue'
import FieldRow from '@/shared/FieldRow.vue'
import { t } from './messages'

const props = defineProps<{ read: Record<string, string>; fields: string[] }>()
const chosen = defineModel<Record<string, string>>({ required: true })

const options = computed(() =>
  ['', ...props.fields].map((value) => ({ value, label: value ? t.or(`field.${value}`, value) : t('leaveOut') })),
)
</script>

<template>
  <div class="columns" role="group" :aria-label="t('columns')">
    <FieldRow v-for="(field, header) in read" :key="header" v-slot="{ id }" :label="header">
      <a-select
        :id="id"
        :value="field || (header in chosen ? '' : undefined)"
        :placeholder="t('unread')"
        :options="options"
        :virtual="false"
        @select="chosen = { ...chosen, [header]: String($event) }"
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
