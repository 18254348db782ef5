<script setup lang="ts">
import { ref } from 'vue'
import { api } from '@/api/client'
import { formatTime } from '@/shared/format'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import TablePage from '@/shared/TablePage.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'

const queues = usePages((cursor) => api.get('/v1/queues', { query: { cursor } }))
const name = ref<string>()
const create = () => api.post('/v1/queues', { body: { name: name.value!.trim() } }).then(queues.reload)
</script>

<template>
  <TablePage :title="t('queues')" :subtitle="t('queuesHelp')" :of="queues" :empty="t('noQueues')">
    <template #actions>
      <a-button type="primary" @click="name = ''">{{ t('newQueue') }}</a-button>
    </template>
    <ListTable
      :rows="queues.data"
      :row-key="(row) => row.name"
      :columns="{ name: common('name'), created: t('created') }"
    >
      <template #created="{ row }">{{ formatTime(row.created_at) }}</template>
    </ListTable>
    <template #dialogs>
      <FormDialog
        v-if="name !== undefined"
        :title="t('newQueue')"
        :ok-text="common('create')"
        :submit="create"
        @close="name = undefined"
      >
        <TextRow v-model="name" :label="common('name')" required />
      </FormDialog>
    </template>
  </TablePage>
</template>
