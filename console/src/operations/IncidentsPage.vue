<script setup lang="ts">
import { api } from '@/api/client'
import IncidentActions from '@/desk/request/IncidentActions.vue'
import IncidentCause from '@/desk/request/IncidentCause.vue'
import { formatTime } from '@/shared/format'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import TablePage from '@/shared/TablePage.vue'
import { t } from './messages'

const incidents = usePages((cursor) => api.get('/v1/incidents', { query: { cursor } }))
</script>

<template>
  <TablePage :title="t('incidents')" :subtitle="t('incidentsHelp')" :of="incidents" :empty="t('noIncidents')">
    <ListTable
      :rows="incidents.data"
      :row-key="(row) => row.id"
      :columns="{ title: t('request'), cause: t('cause'), since: t('since') }"
    >
      <template #title="{ row }">
        <router-link :to="`/requests/${row.instance_id}`">{{ row.title }}</router-link>
        <div class="muted">{{ row.number }}</div>
        <div class="muted">{{ row.node_title }}</div>
      </template>
      <template #cause="{ row }"><IncidentCause :incident="row" /></template>
      <template #since="{ row }">{{ formatTime(row.opened_at) }}</template>
      <template #actions="{ row }"><IncidentActions :incident="row" :then="incidents.reload" /></template>
    </ListTable>
  </TablePage>
</template>
