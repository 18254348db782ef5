<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { computed, reactive } from 'vue'

import { api } from '@/api/client'
import ListTable from '@/desk/parts/ListTable.vue'
import { pastEmptyPages } from '@/desk/parts/paging'
import PersonChip from '@/desk/parts/PersonChip.vue'
import PickRow from '@/desk/parts/PickRow.vue'
import TablePage from '@/desk/parts/TablePage.vue'
import TextRow from '@/desk/parts/TextRow.vue'
import { displayed } from '@/forms/display'
import TimeInput from '@/forms/inputs/TimeInput.vue'
import { objectOf } from '@/graph/drawing'
import FieldRow from '@/shared/FieldRow.vue'
import { formatTime } from '@/shared/format'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'

import { t } from './messages'

const typed = reactive({ category: '', action: '', resource: '', since: '', until: '', user: [] as string[] })
const filters = refDebounced(
  computed(() => {
    const { user, ...texts } = typed
    return { ...texts, user_id: user[0] }
  }),
  300,
)
const entries = usePages(
  pastEmptyPages((cursor) => api.get('/v1/audit', { query: { ...filters.value, cursor } })),
  filters,
)
</script>

<template>
  <TablePage :title="t('audit')" :subtitle="t('auditHelp')" :of="entries" :empty="common('noMatch')">
    <template #tools>
      <div class="filters">
        <TextRow
          v-for="name in ['category', 'action', 'resource'] as const"
          :key="name"
          v-model="typed[name]"
          :label="t(name)"
        />
        <PickRow v-model="typed.user" :label="t('who')" single />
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
        {{ row.category }} · {{ row.action }}
        <div class="muted mono" style="overflow-wrap: anywhere">{{ row.resource }}</div>
      </template>
      <template #who="{ row }">
        <PersonChip v-if="row.user_id" :user="row.user_id" />
        <div v-if="row.credential_id" class="muted" style="white-space: nowrap" :title="row.credential_id">
          {{ t('credential', { id: row.credential_id.slice(-8) }) }}
        </div>
      </template>
      <template #detail="{ row }"
        ><span style="overflow-wrap: anywhere">{{ displayed(objectOf(row.detail)) }}</span></template
      >
      <template #at="{ row }"
        ><span style="white-space: nowrap">{{ formatTime(row.at) }}</span></template
      >
    </ListTable>
  </TablePage>
</template>

<style scoped>
.filters {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
  gap: 8px 12px;
}
</style>
