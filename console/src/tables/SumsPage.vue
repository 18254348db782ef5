<script setup lang="ts">
import { api, type Schemas } from '@/api/client'
import { stringifyJson } from '@/api/json'
import { displayed } from '@/forms/display'
import { nameOf } from '@/shared/directory'
import ListTable from '@/shared/ListTable.vue'
import { useLoad, usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import TablePage from '@/shared/TablePage.vue'
import { t } from './messages'
import { keyName, periodName, STARTER } from './totals'

const props = defineProps<{ name: string }>()
const path = () => ({ name: props.name })
const total = useLoad(() => api.get('/v1/totals/{name}', { path: path() }), path)
const sums = usePages((cursor) => api.get('/v1/totals/{name}/sums', { path: path(), query: { cursor } }), path)

const keyOf = ({ by }: Schemas['TotalSum']) =>
  Object.entries(by)
    .map(([field, value]) => (field === STARTER ? nameOf('user', value) : value || '—'))
    .join(common('separator')) || common('all')
</script>

<template>
  <TablePage
    :title="name"
    :subtitle="total.data && periodName(total.data)"
    back="/totals"
    :of="sums"
    :empty="t('noSums')"
  >
    <ListTable
      :rows="sums.data"
      :row-key="(row) => stringifyJson([row.by, row.period])"
      :columns="{
        by: total.data?.by.map(keyName).join(common('separator')) || t('by'),
        period: t('period'),
        sum: t('sum'),
      }"
    >
      <template #by="{ row }">{{ keyOf(row) }}</template>
      <template #period="{ row }">{{ row.period ?? (total.data && periodName(total.data)) }}</template>
      <template #sum="{ row }">{{ displayed(row.sum, { type: 'number' }) }}</template>
    </ListTable>
  </TablePage>
</template>
