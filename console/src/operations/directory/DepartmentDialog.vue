<script setup lang="ts">
import { shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { useEditing } from '@/shared/editing'
import EditingNotice from '@/shared/EditingNotice.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import PickRow from '@/shared/PickRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from '../messages'

const ROUTE = '/v1/departments/{department_id}'

const props = defineProps<{ department?: Schemas['DepartmentView']; then: () => Promise<void> }>()

const { draft, save, editing } = useEditing({
  name: `department:${props.department?.id ?? ''}`,
  resource: shallowRef(props.department),
  draftOf: (department) => ({
    id: department?.id ?? '',
    name: department?.name ?? '',
    parent: department?.parent ?? '',
    leaders: department?.leaders ?? [],
  }),
  read: ({ id }) => api.get(ROUTE, { path: { department_id: id } }),
  update: (body, headers, { id }) => api.patch(ROUTE, { path: { department_id: id }, body, headers }),
  create: (department) => api.post('/v1/departments', { body: { ...department, id: department.id.trim() } }),
})

const fields = () => ({
  name: { title: common('name') },
  parent: { title: t('parent'), format: 'department' },
  leaders: { title: t('leaders'), items: { format: 'user' } },
})

async function submit() {
  const saved = await save()
  await props.then()
  return saved
}
</script>

<template>
  <FormDialog :title="t(department ? 'department' : 'addDepartment')" :ok-text="common('save')" :submit="submit">
    <EditingNotice :of="editing" :fields="fields()" />
    <TextRow v-model="draft.id" name="id" :label="t('id')" :disabled="Boolean(department)" required />
    <TextRow v-model="draft.name" name="name" :label="common('name')" required />
    <PickRow
      :model-value="draft.parent ? [draft.parent] : []"
      :label="t('parent')"
      kind="dept"
      single
      @update:model-value="draft.parent = $event[0] ?? ''"
    />
    <PickRow v-model="draft.leaders" :label="t('leaders')" />
  </FormDialog>
</template>
