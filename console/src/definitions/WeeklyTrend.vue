<script setup lang="ts">
/** The requests that ended in each week, newest first, with a bar for their median time. */
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import { displayed } from '@/forms/display'
import ListTable from '@/shared/ListTable.vue'
import { shown } from './heat'
import { t } from './messages'

const props = defineProps<{ weeks: Schemas['WeekInsight'][] }>()
const longest = computed(() => Math.max(1, ...props.weeks.map((week) => week.outcomes.median_ms ?? 0)))
const columns = computed(() => ({
  week: t('week'),
  approved: t('outcome.approved'),
  rejected: t('outcome.rejected'),
  median: t('measure.median_ms'),
  p90: t('measure.p90_ms'),
}))
</script>

<template>
  <section :aria-label="t('trend')">
    <h2 style="font-size: 15px">{{ t('trend') }}</h2>
    <ListTable :rows="weeks.toReversed()" :row-key="(row) => row.week" :columns="columns">
      <template #week="{ row }">{{ displayed(row.week, { format: 'date' }) }}</template>
      <template #approved="{ row }">{{ row.outcomes.approved }}</template>
      <template #rejected="{ row }">{{ row.outcomes.rejected }}</template>
      <template #median="{ row }">
        <span class="row">
          <i :style="{ width: `${(120 * (row.outcomes.median_ms ?? 0)) / longest}px` }" />
          {{ shown('median_ms', row.outcomes.median_ms) }}
        </span>
      </template>
      <template #p90="{ row }">{{ shown('p90_ms', row.outcomes.p90_ms) }}</template>
    </ListTable>
  </section>
</template>

<style scoped>
i {
  height: 8px;
  background: #91b5f5;
  border-radius: 4px;
}
</style>
