<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import { api, ifMatch, type Schemas } from '@/api/client'
import { objectOf } from '@/api/json'
import { t as desk } from '@/desk/messages'
import { can } from '@/session/session'
import ListTable from '@/shared/ListTable.vue'
import { useLoad, usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import OpenDialog from '@/shared/OpenDialog.vue'
import { useRemoval } from '@/shared/removal'
import StateTag from '@/shared/StateTag.vue'
import TablePage from '@/shared/TablePage.vue'
import DataView from '../DataView.vue'
import { displayed } from '../display'
import { fieldsOf, flattened } from '../schema'
import { t } from './messages'
import RecordDialog from './RecordDialog.vue'

type Row = Schemas['Record']
const STATUSES = { 1: 'running', 2: 'approved', 3: 'rejected', 4: 'cancelled', 5: 'failed' } as const
const FIELDS_SHOWN = 4

const props = defineProps<{ name: string }>()
const path = computed(() => ({ name: props.name }))

const collection = useLoad(async () => {
  const { title, form } = await api.get('/v1/collections/{name}', { path: path.value })
  return { title, schema: flattened(objectOf((await api.get('/v1/forms/{name}', { path: { name: form } })).schema)) }
}, path)
const records = usePages(
  (cursor) => api.get('/v1/collections/{name}/records', { path: path.value, query: { cursor } }),
  path,
)

const schema = computed(() => collection.data?.schema ?? {})
const fields = computed(() => fieldsOf(schema.value).slice(0, FIELDS_SHOWN))
const columns = computed(() => ({
  ...(fields.value.length
    ? Object.fromEntries(fields.value.map((field, index) => [`field${index}`, field.title]))
    : { id: t('record') }),
  request: t('request'),
}))
const mayChange = (row: Row) =>
  can('instances:manage') && !(row.process_status && STATUSES[row.process_status] === 'running')

const viewing = shallowRef<Row>()
const editing = shallowRef<{ row?: Row }>()

const remove = useRemoval<Row>({
  title: ({ id }) => t('deleteAsk', { name: id }),
  consequence: () => t('deleteRecordHelp'),
  okText: () => common('delete'),
  remove: (row) =>
    api.delete('/v1/collections/{name}/records/{record_id}', {
      path: { ...path.value, record_id: row.id },
      headers: ifMatch(row),
    }),
  then: records.reload,
})
</script>

<template>
  <TablePage
    :title="collection.data?.title ?? name"
    back="/collections"
    :of="collection.data ? records : collection"
    :empty="t('noRecords')"
  >
    <template v-if="can('instances:manage') && collection.data" #actions>
      <a-button type="primary" @click="editing = {}">{{ t('newRecord') }}</a-button>
    </template>

    <ListTable :rows="records.data" :row-key="(row) => row.id" :columns="columns">
      <template v-for="(field, index) in fields" :key="field.name" #[`field${index}`]="{ row }">
        {{ displayed(objectOf(row.data)[field.name], field.schema) }}
      </template>
      <template #request="{ row }">
        <router-link v-if="row.process_status" :to="`/requests/${row.process_instance_id}`">
          <StateTag :state="STATUSES[row.process_status]">{{ desk(`state.${STATUSES[row.process_status]}`) }}</StateTag>
        </router-link>
      </template>
      <template #actions="{ row }">
        <a-button size="small" @click="viewing = row">{{ t('view') }}</a-button>
        <template v-if="mayChange(row)">
          <a-button size="small" @click="editing = { row }">{{ common('edit') }}</a-button>
          <a-button size="small" danger @click="remove(row)">{{ common('delete') }}</a-button>
        </template>
      </template>
    </ListTable>
    <template #dialogs>
      <OpenDialog v-if="viewing" :title="t('record')" :width="640" @close="viewing = undefined">
        <p class="muted mono">{{ viewing.id }}</p>
        <DataView :data="objectOf(viewing.data)" :schema="schema" />
      </OpenDialog>
      <RecordDialog
        v-if="editing"
        :collection="name"
        :schema="schema"
        :record="editing.row"
        :then="records.reload"
        @close="editing = undefined"
      />
    </template>
  </TablePage>
</template>
