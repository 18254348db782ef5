<script setup lang="ts">
import { shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import TablePage from '@/shared/TablePage.vue'
import { t } from './messages'
import TotalDialog from './TotalDialog.vue'
import { keyName, periodName } from './totals'

const totals = usePages((cursor) => api.get('/v1/totals', { query: { cursor } }))
const editing = shallowRef<{ total?: Schemas['Total'] }>()
const editable = can('workflows:definitions:publish')
</script>

<template>
  <TablePage :title="t('totals')" :subtitle="t('totalsHelp')" :of="totals" :empty="t('noTotals')">
    <template v-if="editable" #actions>
      <a-button type="primary" @click="editing = {}">{{ t('newTotal') }}</a-button>
    </template>
    <ListTable
      :rows="totals.data"
      :row-key="(row) => row.name"
      :columns="{ name: common('name'), by: t('by'), period: t('period') }"
    >
      <template #name="{ row }">
        <router-link :to="`/totals/${encodeURIComponent(row.name)}`">{{ row.name }}</router-link>
      </template>
      <template #by="{ row }">{{ row.by.map(keyName).join(common('separator')) || '—' }}</template>
      <template #period="{ row }">{{ periodName(row) }}</template>
      <template v-if="editable" #actions="{ row }">
        <a-button size="small" @click="editing = { total: row }">{{ common('edit') }}</a-button>
      </template>
    </ListTable>
    <template #dialogs>
      <TotalDialog v-if="editing" :total="editing.total" :then="totals.reload" @close="editing = undefined" />
    </template>
  </TablePage>
</template>
