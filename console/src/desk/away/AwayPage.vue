<script setup lang="ts">
import { computed, ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import { formatTime } from '@/shared/format'
import { useFilter } from '@/shared/listState'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import PersonChip from '@/shared/PersonChip.vue'
import { useProcesses } from '@/shared/processes'
import { useRemoval } from '@/shared/removal'
import TablePage from '@/shared/TablePage.vue'
import { t } from '../messages'
import AwayDialog from './AwayDialog.vue'

const whose = useFilter('of', ['everyone'])
const everyone = computed({ get: () => Boolean(whose.value), set: (on) => (whose.value = on ? 'everyone' : '') })
const adding = ref(false)
const { titleOf } = useProcesses()
const rules = usePages(
  (cursor) => api.get('/v1/delegations', { query: { everyone: everyone.value, cursor } }),
  everyone,
)
const end = useRemoval<Schemas['DelegationView']>({
  title: () => t('endAway'),
  consequence: () => t('endAwayHelp'),
  okText: () => t('end'),
  remove: ({ id }) => api.delete('/v1/delegations/{delegation_id}', { path: { delegation_id: id } }),
  then: rules.reload,
})
</script>

<template>
  <TablePage :of="rules" :empty="t('empty.away')" :title="t('away')" :subtitle="t('awayHelp')">
    <template #actions>
      <a-checkbox v-if="can('directory:write')" v-model:checked="everyone">{{ t('everyone') }}</a-checkbox>
      <a-button type="primary" @click="adding = true">{{ t('addAway') }}</a-button>
    </template>
    <ListTable
      :rows="rules.data"
      :row-key="(rule) => rule.id"
      :columns="{ user: t('person'), deputy: t('deputy'), from: t('from'), until: t('until'), scope: t('processes') }"
    >
      <template #user="{ row }"><PersonChip :user="row.user" /></template>
      <template #deputy="{ row }"><PersonChip :user="row.deputy" /></template>
      <template #from="{ row }">{{ formatTime(row.starts_at) }}</template>
      <template #until="{ row }">{{ formatTime(row.ends_at) }}</template>
      <template #scope="{ row }">
        {{ row.definitions.map(titleOf).join(common('separator')) || common('everyProcess') }}
      </template>
      <template #actions="{ row }">
        <a-button size="small" danger @click="end(row)">{{ t('end') }}</a-button>
      </template>
    </ListTable>
    <template #dialogs>
      <AwayDialog v-if="adding" :for-anyone="everyone" :then="rules.reload" @close="adding = false"
    /></template>
  </TablePage>
</template>
