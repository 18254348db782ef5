<script setup lang="ts">
import FieldRow from '@/shared/FieldRow.vue'
import PickRow from '@/shared/PickRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from '../messages'
import { PERIODS, type RequestFilters } from './filters'

const typed = defineModel<RequestFilters>({ required: true })
</script>

<template>
  <div class="more">
    <PickRow
      v-for="name in ['starter', 'participant'] as const"
      :key="name"
      :model-value="typed[name] ? [typed[name]] : []"
      :label="t(name)"
      single
      inactive
      @update:model-value="typed[name] = $event[0] ?? ''"
    />
    <TextRow
      v-model="typed.where"
      style="font-family: monospace"
      class="wide"
      :label="t('where')"
      :help="t(typed.definition ? 'whereHelp' : 'whereNeedsProcess')"
      :disabled="!typed.definition"
    />
    <template v-for="period in PERIODS" :key="period">
      <FieldRow v-for="end in ['From', 'To'] as const" :key="end" v-slot="{ id }" :label="t(`${period}${end}`)">
        <a-input :id="id" v-model:value="typed[`${period}${end}`]" type="date" min="1971-01-01" max="9998-12-31" />
      </FieldRow>
    </template>
  </div>
</template>

<style scoped>
.more {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: 12px;
  width: 100%;
}
.more > :has(.wide) {
  grid-column: span 2;
}
@media (max-width: 767px) {
  .more {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
}
</style>
