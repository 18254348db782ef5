<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { computed, reactive } from 'vue'
import { api } from '@/api/client'
import TimeInput from '@/forms/inputs/TimeInput.vue'
import FieldRow from '@/shared/FieldRow.vue'
import { formatTime } from '@/shared/format'
import { useFilter } from '@/shared/listState'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import PersonChip from '@/shared/PersonChip.vue'
import PickRow from '@/shared/PickRow.vue'
import TablePage from '@/shared/TablePage.vue'
import TextRow from '@/shared/TextRow.vue'
import { changesOf } from './auditChanges'
import { AUDITED } from './auditNames'
import { t } from './messages'

const typed = reactive({
  category: useFilter('category'),
  action: useFilter('action'),
  q: useFilter('q'),
  since: useFilter('since'),
  until: useFilter('until'),
  user_id: useFilter('user'),
})
const user = computed({
  get: () => (typed.user_id ? [typed.user_id] : []),
  set: ([id = '']) => (typed.user_id = id),
})
const filters = refDebounced(
  computed(() => ({ ...typed })),
  300,
)
const entries = usePages((cursor) => api.get('/v1/audit', { query: { ...filters.value, cursor } }), filters)
</script>

<template>
  <TablePage
    :title="t('audit')"
    :subtitle="t('auditHelp')"
    :of="entries"
    :filtered="Object.values(filters).some(Boolean)"
  >
    <template #tools>
      <div class="filters">
        <FieldRow v-for="(words, name) in AUDITED" :key="name" v-slot="{ id }" :label="t(name)">
          <a-select
            :id="id"
            :value="typed[name] || undefined"
            allow-clear
            show-search
            option-filter-prop="label"
            :options="words.options()"
            :placeholder="common('all')"
            @update:value="typed[name] = $event as string"
          />
        </FieldRow>
        <TextRow v-model="typed.q" :label="common('search')" :placeholder="t('findEntry')" />
        <PickRow v-model="user" :label="t('who')" single inactive />
        <FieldRow v-for="name in ['since', 'until'] as const" :key="name" v-slot="{ id }" :label="t(name)">
          <TimeInput :id="id" v-model="typed[name]" />
        </FieldRow>
      </div>
    </template>
    <ListTable
      :rows="entries.data"
      :row-key="(row) => row.id"
      :columns="{ action: t('action'), who: t('who'), detail: t('detail'), at: t('time') }"
    >
      <template #action="{ row }">
        {{ AUDITED.category.name(row.category) }} · {{ AUDITED.action.name(row.action) }}
        <div class="muted" style="overflow-wrap: anywhere">{{ row.resource_name }}</div>
      </template>
      <template #who="{ row }">
        <PersonChip v-if="row.user_id" :user="row.user_id" />
        <div v-if="row.credential_id" class="muted" :title="row.credential_id">
          {{ t('credential', { name: row.credential_name }) }}
        </div>
        <span v-else-if="!row.user_id">{{ common('system') }}</span>
      </template>
      <template #detail="{ row }">
        <div v-for="change in changesOf(row)" :key="change.field" style="overflow-wrap: anywhere">
          <span class="muted">{{ change.label }}</span> {{ change.text }}
        </div>
      </template>
      <template #at="{ row }">
        <span style="white-space: nowrap">{{ formatTime(row.at) }}</span>
      </template>
    </ListTable>
  </TablePage>
</template>

<style scoped>
.filters {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(max(150px, 30%), 1fr));
  gap: 8px 12px;
}
</style>
