<script setup lang="ts">
import { ref } from 'vue'
import { api } from '@/api/client'
import { can } from '@/session/session'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { allPages, useLoad, usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import TablePage from '@/shared/TablePage.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'

const collections = usePages((cursor) => api.get('/v1/collections', { query: { cursor } }))
const forms = useLoad(() => allPages((cursor) => api.get('/v1/forms', { query: { cursor, limit: 100 } })))
const draft = ref<{ name: string; title: string; form: string }>()
const create = () => api.post('/v1/collections', { body: draft.value }).then(collections.reload)
</script>

<template>
  <TablePage :title="t('collections')" :subtitle="t('collectionsHelp')" :of="collections" :empty="t('noCollections')">
    <template v-if="can('workflows:definitions:publish')" #actions>
      <a-button type="primary" @click="draft = { name: '', title: '', form: '' }">{{ t('newCollection') }}</a-button>
    </template>
    <ListTable
      :rows="collections.data"
      :row-key="(row) => row.name"
      :columns="{ title: t('title'), name: t('key'), form: t('form') }"
    >
      <template #title="{ row }">
        <router-link :to="`/collections/${encodeURIComponent(row.name)}`">{{ row.title }}</router-link>
      </template>
      <template #form="{ row }">
        <router-link :to="`/forms/${encodeURIComponent(row.form)}`">{{ row.form }}</router-link>
      </template>
    </ListTable>
    <template #dialogs>
      <FormDialog
        v-if="draft"
        :title="t('newCollection')"
        :ok-text="common('create')"
        :incomplete="!draft.form"
        :submit="create"
        @close="draft = undefined"
      >
        <TextRow v-model="draft.title" :label="t('title')" required />
        <TextRow v-model="draft.name" :label="t('key')" :help="t('keyHelp')" required />
        <FieldRow v-slot="{ id }" :label="t('form')" :help="t('collectionIsForGood')" required>
          <a-select
            :id="id"
            v-model:value="draft.form"
            show-search
            option-filter-prop="label"
            :options="forms.data?.map(({ name, title }) => ({ value: name, label: title }))"
          />
        </FieldRow>
      </FormDialog>
    </template>
  </TablePage>
</template>
