<script setup lang="ts">
import { ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { useAction } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import PersonChip from '@/shared/PersonChip.vue'
import StateTag from '@/shared/StateTag.vue'
import TablePage from '@/shared/TablePage.vue'
import { t } from './messages'
import { can, signOut } from './session'
import SettingsDialog from './SettingsDialog.vue'

const [everyone, editing] = [ref(false), ref(false)]
const sessions = usePages(
  (cursor) => api.get('/v1/sessions', { query: { everyone: everyone.value, cursor } }),
  everyone,
)
const end = useAction(async ({ id, current }: Schemas['SessionView']) => {
  if (current) return signOut()
  await api.delete('/v1/sessions/{session_id}', { path: { session_id: id } }).finally(sessions.reload)
})
</script>

<template>
  <TablePage :title="t('sessions')" :subtitle="t('sessionsHelp')" :of="sessions">
    <template v-if="can('admin')" #actions>
      <a-checkbox v-model:checked="everyone">{{ t('everyone') }}</a-checkbox>
      <a-button @click="editing = true">{{ t('settings') }}</a-button>
    </template>
    <ListTable
      :rows="sessions.data"
      :row-key="(row) => row.id"
      :columns="{ who: t('who'), browser: t('browser'), began: t('began'), seen: t('seen') }"
    >
      <template #who="{ row }">
        <PersonChip v-if="row.user_id" :user="row.user_id" />
        <template v-else>{{ t('token') }}</template>
      </template>
      <template #browser="{ row }">
        <StateTag v-if="row.current" state="running">{{ t('current') }}</StateTag>
        <div class="muted" style="font-size: 12px; overflow-wrap: anywhere">{{ row.browser }}</div>
      </template>
      <template #began="{ row }">
        {{ formatTime(row.created_at) }}
        <div class="muted">{{ t(`method.${row.method}`) }}</div>
      </template>
      <template #seen="{ row }">{{ formatTime(row.seen_at) }}</template>
      <template #actions="{ row }">
        <a-button danger size="small" @click="end.run(row)">{{ t('end') }}</a-button>
      </template>
    </ListTable>
    <template #dialogs><SettingsDialog v-if="editing" @close="editing = false" /></template>
  </TablePage>
</template>
