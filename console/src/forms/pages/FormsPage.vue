<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, ifMatch, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import { formatTime } from '@/shared/format'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import { useRemoval } from '@/shared/removal'
import TablePage from '@/shared/TablePage.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'

const router = useRouter()
const forms = usePages((cursor) => api.get('/v1/forms', { query: { cursor } }))
const draft = ref<{ name: string; title: string }>()
const pageOf = (name: string) => `/forms/${encodeURIComponent(name)}`

async function create() {
  const { form } = await api.post('/v1/forms', {
    body: { ...draft.value!, schema: { type: 'object', properties: {} } },
  })
  await router.push(pageOf(form.name))
}

const remove = useRemoval<Schemas['FormSummary']>({
  title: ({ title }) => t('deleteAsk', { name: title }),
  consequence: () => t('deleteFormHelp'),
  okText: () => common('delete'),
  remove: (form) => api.delete('/v1/forms/{name}', { path: { name: form.name }, headers: ifMatch(form) }),
  then: forms.reload,
})
</script>

<template>
  <TablePage :title="t('forms')" :subtitle="t('formsHelp')" :of="forms" :empty="t('noForms')">
    <template v-if="can('workflows:definitions:publish')" #actions>
      <a-button type="primary" @click="draft = { name: '', title: '' }">{{ t('newForm') }}</a-button>
    </template>
    <ListTable
      :rows="forms.data"
      :row-key="(row) => row.name"
      :columns="{ title: t('form'), name: t('key'), version: t('version'), changed: t('changed') }"
    >
      <template #title="{ row }">
        <router-link :to="pageOf(row.name)">{{ row.title }}</router-link>
        <div class="muted">{{ row.description }}</div>
      </template>
      <template #changed="{ row }">{{ formatTime(row.updated_at) }}</template>
      <template v-if="can('workflows:definitions:publish')" #actions="{ row }">
        <a-button v-if="!row.collections.length" size="small" danger @click="remove(row)">
          {{ common('delete') }}
        </a-button>
      </template>
    </ListTable>
    <template #dialogs>
      <FormDialog
        v-if="draft"
        :title="t('newForm')"
        :ok-text="common('create')"
        :submit="create"
        @close="draft = undefined"
      >
        <TextRow v-model="draft.title" :label="t('title')" required />
        <TextRow v-model="draft.name" :label="t('key')" :help="t('keyHelp')" required />
      </FormDialog>
    </template>
  </TablePage>
</template>
