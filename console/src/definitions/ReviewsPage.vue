<script setup lang="ts">
/** Which resources are reviewed, and by which process. */
import { ref, watch } from 'vue'
import { api, type Schemas } from '@/api/client'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { allPages, useLoad, usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import { useRemoval } from '@/shared/removal'
import TablePage from '@/shared/TablePage.vue'
import { t } from './messages'

type Review = Schemas['NamedReview']
const LISTS = {
  definition: '/v1/workflow-definitions',
  table: '/v1/tables',
  total: '/v1/totals',
  calendar: '/v1/calendars',
} as const
const KINDS = Object.keys(LISTS) as Review['kind'][]

const reviews = usePages((cursor) => api.get('/v1/reviews', { query: { cursor } }))
const adding = ref(false)
const kind = ref<Review['kind']>('definition')
const [name, process] = [ref<string>(), ref<string>()]
watch(kind, () => (name.value = undefined))

async function optionsOf(listed: Review['kind']) {
  const all = await allPages<{ name: string; title?: string }>((cursor) =>
    api.get(LISTS[listed], { query: { cursor } }),
  )
  return all.map((each) => ({ value: each.name, label: each.title ?? each.name }))
}
const names = useLoad(() => optionsOf(kind.value), kind)
const processes = useLoad(() => optionsOf('definition'))

const put = (path: Pick<Review, 'kind' | 'name'>, process: string | null) =>
  api.put('/v1/reviews/{kind}/{name}', { path, body: { process } })

async function add() {
  await put({ kind: kind.value, name: name.value ?? '' }, process.value ?? '')
  await reviews.reload()
}
const remove = useRemoval<Review>({
  title: (row) => row.name,
  consequence: () => t('removeReviewHelp'),
  okText: () => t('removeReview'),
  remove: ({ kind, name }) => put({ kind, name }, null),
  then: reviews.reload,
})
</script>

<template>
  <TablePage :title="t('reviews')" :subtitle="t('reviewsHelp')" :of="reviews" :empty="t('noReviews')">
    <template #actions>
      <a-button type="primary" @click="adding = true">{{ t('addReview') }}</a-button>
    </template>
    <ListTable
      :rows="reviews.data"
      :row-key="(row) => `${row.kind}/${row.name}`"
      :columns="{ name: common('name'), kind: t('reviewedKind'), process: t('reviewProcess') }"
    >
      <template #kind="{ row }">{{ t(`reviewed.${row.kind}`) }}</template>
      <template #actions="{ row }">
        <a-button size="small" danger @click="remove(row)">{{ t('removeReview') }}</a-button>
      </template>
    </ListTable>
    <template #dialogs>
      <FormDialog
        v-if="adding"
        :title="t('addReview')"
        :ok-text="common('save')"
        :incomplete="!name || !process"
        :submit="add"
        @close="adding = false"
      >
        <FieldRow v-slot="{ id }" :label="t('reviewedKind')">
          <a-select
            :id="id"
            v-model:value="kind"
            :options="KINDS.map((value) => ({ value, label: t(`reviewed.${value}`) }))"
          />
        </FieldRow>
        <FieldRow v-slot="{ id }" :label="common('name')" required>
          <a-select :id="id" v-model:value="name" show-search option-filter-prop="label" :options="names.data" />
        </FieldRow>
        <FieldRow v-slot="{ id }" name="process" :label="t('reviewProcess')" required>
          <a-select :id="id" v-model:value="process" show-search option-filter-prop="label" :options="processes.data" />
        </FieldRow>
      </FormDialog>
    </template>
  </TablePage>
</template>
