<script setup lang="ts">
import { api } from '@/api/client'
import ListTable from '@/desk/parts/ListTable.vue'
import { pastEmptyPages } from '@/desk/parts/paging'
import TablePage from '@/desk/parts/TablePage.vue'
import IncidentActions from '@/desk/request/IncidentActions.vue'
import { t as request } from '@/desk/request/messages'
import { formatTime } from '@/shared/format'
import { usePages } from '@/shared/loading'

import { t } from './messages'

const incidents = usePages(pastEmptyPages((cursor) => api.get('/v1/incidents', { query: { cursor } })))
</script>

<template>
  <TablePage :title="t('incidents')" :subtitle="t('incidentsHelp')" :of="incidents" :empty="t('noIncidents')">
    <ListTable
      :rows="incidents.data"
      :row-key="(row) => row.id"
      :columns="{ title: t('request'), cause: t('cause'), since: t('since') }"
    >
      <template #title="{ row }"
        ><router-link :to="`/requests/${row.instance_id}`">{{ row.title }}</router-link></template
      >
      <template #cause="{ row }">
        {{ request.or(`incident.${row.code}`, row.message) }}
        <div class="muted mono">{{ row.node_id }} · {{ row.code }}</div>
      </template>
      <template #since="{ row }">{{ formatTime(row.opened_at) }}</template>
      <template #actions="{ row }"><IncidentActions :incident="row" :then="incidents.reload" /></template>
    </ListTable>
  </TablePage>
</template>
