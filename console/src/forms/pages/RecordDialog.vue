<script setup lang="ts">
import { shallowRef, useTemplateRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { objectOf, type JsonObject } from '@/api/json'
import { useEditing } from '@/shared/editing'
import EditingNotice from '@/shared/EditingNotice.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import { fieldsOf, mergePatch, withDefaults } from '../schema'
import SchemaForm from '../SchemaForm.vue'
import { t } from './messages'

const ROUTE = '/v1/collections/{name}/records/{record_id}'

const props = defineProps<{
  collection: string
  schema: JsonObject
  record?: Schemas['Record']
  then: () => Promise<void>
}>()
const form = useTemplateRef('form')
const pathOf = (record_id: string) => ({ name: props.collection, record_id })

const { draft, save, editing } = useEditing({
  name: `record:${props.collection}/${props.record?.id ?? ''}`,
  resource: shallowRef(props.record),
  draftOf: (record) => (record ? objectOf(record.data) : withDefaults(props.schema)),
  read: ({ id }) => api.get(ROUTE, { path: pathOf(id) }),
  update(changes, headers, { id, data }) {
    const body = { data: mergePatch(objectOf(data), { ...objectOf(data), ...changes }) }
    return api.patch(ROUTE, { path: pathOf(id), body, headers })
  },
  create: (data) => api.post('/v1/collections/{name}/records', { path: { name: props.collection }, body: { data } }),
})
const fields = () =>
  Object.fromEntries(fieldsOf(props.schema).map(({ name, title, schema }) => [name, { ...schema, title }]))

async function submit() {
  if (!(await form.value?.validate())) return false
  const saved = await save()
  await props.then()
  return saved
}
</script>

<template>
  <FormDialog :title="t(record ? 'record' : 'newRecord')" :ok-text="common('save')" :width="640" :submit="submit">
    <EditingNotice :of="editing" :fields="fields()" />
    <SchemaForm ref="form" v-model="draft" :schema="schema" />
  </FormDialog>
</template>
