<script setup lang="ts">
import { api, type Schemas } from '@/api/client'
import FieldRow from '@/shared/FieldRow.vue'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import TextRow from '@/shared/TextRow.vue'
import LibraryCard from './LibraryCard.vue'
import { t } from './messages'

type Category = Schemas['Category']
type Expression = Schemas['SavedExpression']

const categories = {
  blank: { name: '', title: '', order: 0 },
  load: (cursor?: string) => api.get('/v1/categories', { query: { cursor } }),
  create: (body: Category) => api.post('/v1/categories', { body }),
  update: ({ name, ...body }: Category) => api.put('/v1/categories/{name}', { path: { name }, body }),
  remove: ({ name }: Category) => api.delete('/v1/categories/{name}', { path: { name } }),
}
const expressions = {
  blank: { name: '', expression: '', description: '' },
  load: (cursor?: string) => api.get('/v1/expressions', { query: { cursor } }),
  create: (body: Expression) => api.post('/v1/expressions', { body }),
  update: ({ name, ...body }: Expression) => api.put('/v1/expressions/{name}', { path: { name }, body }),
  remove: ({ name }: Expression) => api.delete('/v1/expressions/{name}', { path: { name } }),
}
</script>

<template>
  <PageFrame :title="t('library')" back="/definitions">
    <div class="stack">
      <LibraryCard :title="t('categories')" :help="t('categoriesHelp')" v-bind="categories">
        <template #default="{ item }">
          <strong>{{ item.title }}</strong>
          <div class="muted">{{ item.name }}</div>
        </template>
        <template #fields="{ item }">
          <TextRow v-model="item.title" :label="common('name')" required />
          <FieldRow v-slot="{ id }" :label="t('order')">
            <a-input-number :id="id" v-model:value="item.order" required :precision="0" />
          </FieldRow>
        </template>
      </LibraryCard>
      <LibraryCard :title="t('expressions')" :help="t('expressionsHelp')" v-bind="expressions">
        <template #default="{ item }">
          <strong>{{ item.name }}</strong> <span class="muted">{{ item.description }}</span>
          <div class="mono ellipsis">{{ item.expression }}</div>
        </template>
        <template #fields="{ item }">
          <TextRow v-model="item.expression" :label="t('expression')" required multiline class="mono" />
          <TextRow v-model="item.description" :label="common('description')" />
        </template>
      </LibraryCard>
    </div>
  </PageFrame>
</template>
