<script setup lang="ts">
import { api } from '@/api/client'
import { can } from '@/session/session'
import { formatTime } from '@/shared/format'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { useRemoval } from '@/shared/removal'
import StateTag from '@/shared/StateTag.vue'
import TablePage from '@/shared/TablePage.vue'
import CopyButton from './CopyButton.vue'
import { t } from './messages'

const keys = usePages((cursor) => api.get('/v1/evidence-keys', { query: { cursor } }))
const rotate = useRemoval<void>({
  title: () => t('rotateAsk'),
  consequence: () => t('rotateHelp'),
  okText: () => t('rotate'),
  remove: () => api.post('/v1/evidence-keys/rotate'),
  then: keys.reload,
})
</script>

<template>
  <TablePage :title="t('keys')" :subtitle="t('keysHelp')" :of="keys">
    <template #actions>
      <a-button v-if="can('admin')" @click="rotate()">{{ t('rotate') }}</a-button>
    </template>
    <ListTable
      :rows="keys.data"
      :row-key="(row) => row.fingerprint"
      :columns="{ fingerprint: t('fingerprint'), state: t('status'), created: t('created'), retired: t('retiredAt') }"
    >
      <template #fingerprint="{ row }">
        <div class="mono" style="max-width: 32.5ch">{{ row.fingerprint }}</div>
      </template>
      <template #state="{ row }">
        <StateTag :state="row.retired_at ? 'retired' : 'active'">
          {{ t(row.retired_at ? 'state.retired' : 'state.active') }}
        </StateTag>
      </template>
      <template #created="{ row }">{{ formatTime(row.created_at) }}</template>
      <template #retired="{ row }">{{ formatTime(row.retired_at) || '—' }}</template>
      <template #actions="{ row }"><CopyButton size="small" :text="row.fingerprint" /></template>
    </ListTable>
  </TablePage>
</template>
