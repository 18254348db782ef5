<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import { can } from '@/session/session'
import { formatTime } from '@/shared/format'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import TablePage from '@/shared/TablePage.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'

const router = useRouter()
const tables = usePages((cursor) => api.get('/v1/tables', { query: { cursor } }))
const newName = ref<string>()
const pageOf = (name: string) => `/tables/${encodeURIComponent(name)}`
</script>

<template>
  <TablePage :title="t('tables')" :subtitle="t('tablesHelp')" :of="tables" :empty="t('noTables')">
    <template v-if="can('workflows:definitions:publish')" #actions>
      <a-button type="primary" @click="newName = ''">{{ t('newTable') }}</a-button>
    </template>
    <ListTable
      :rows="tables.data"
      :row-key="(row) => row.name"
      :columns="{ name: common('name'), version: t('version'), effective: t('effective'), reason: t('reason') }"
    >
      <template #name="{ row }">
        <router-link :to="pageOf(row.name)">{{ row.name }}</router-link>
      </template>
      <template #effective="{ row }">{{ formatTime(row.effective_from) }}</template>
    </ListTable>
    <template #dialogs>
      <FormDialog
        v-if="newName !== undefined"
        :title="t('newTable')"
        :ok-text="common('create')"
        :submit="() => router.push(pageOf(newName?.trim() ?? ''))"
        @close="newName = undefined"
      >
        <TextRow v-model="newName" :label="common('name')" :help="t('nameHelp')" :maxlength="128" required />
      </FormDialog>
    </template>
  </TablePage>
</template>
