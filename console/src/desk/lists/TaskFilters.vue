<script setup lang="ts">
import DirectorySelect from '@/shared/DirectorySelect.vue'
import ProcessSelect from '@/shared/ProcessSelect.vue'
import { t } from '../messages'
import { SORTS, type TaskFilters } from './filters'

defineProps<{ ranked?: boolean }>()
const typed = defineModel<TaskFilters>({ required: true })
</script>

<template>
  <div class="task-filters">
    <a-input v-model:value="typed.q" allow-clear :aria-label="t('findTask')" :placeholder="t('findTask')" />
    <ProcessSelect v-model="typed.definition" :aria-label="t('process')" />
    <DirectorySelect
      kind="user"
      single
      inactive
      :model-value="typed.starter ? [typed.starter] : []"
      :aria-label="t('starter')"
      :placeholder="t('anyStarter')"
      @update:model-value="typed.starter = $event[0] ?? ''"
    />
    <a-select
      v-model:value="typed.sort"
      :aria-label="t('sort')"
      :options="
        ['', ...(ranked ? SORTS : SORTS.slice(0, 1))].map((value) => ({ value, label: t.or(`sort.${value}`, value) }))
      "
    />
  </div>
</template>

<style scoped>
.task-filters {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
  gap: 8px;
}
</style>
