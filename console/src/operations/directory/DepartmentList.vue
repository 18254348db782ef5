<script setup lang="ts">
import { ref, shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import { nameOf } from '@/shared/directory'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import { namesOf } from '@/shared/people'
import PickRow from '@/shared/PickRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from '../messages'
import MembersDialog from './MembersDialog.vue'
import { requireFree } from './saving'

type Department = Schemas['DepartmentView']

const props = defineProps<{ q: string }>()
const departments = usePages(
  (cursor) => api.get('/v1/departments', { query: { q: props.q, cursor } }),
  () => props.q,
)
const opened = shallowRef<Department>()
const draft = ref<{ isNew: boolean; id: string; name: string; parent: string[]; leaders: string[] }>()

function edit({ id, name, parent, leaders }: Department = { id: '', name: '', parent: null, leaders: [] }) {
  draft.value = { isNew: !id, id, name, parent: parent ? [parent] : [], leaders }
}

async function save() {
  const { isNew, id, name, parent, leaders } = draft.value!
  if (isNew) await requireFree(id, api.get('/v1/departments/{department_id}', { path: { department_id: id } }))
  await api.post('/v1/directory/import', { body: { departments: [{ id, name, parent: parent[0] ?? '', leaders }] } })
  await departments.reload()
}
</script>

<template>
  <Teleport v-if="can('directory:write')" to="#directory-add" defer>
    <a-button type="primary" @click="edit()">{{ t('addDepartment') }}</a-button>
  </Teleport>
  <LoadState :of="departments" :empty="common(q ? 'noMatch' : 'empty')">
    <ListTable
      :rows="departments.data"
      :row-key="(row) => row.id"
      :columns="{ name: common('name'), parent: t('parent'), leaders: t('leaders') }"
    >
      <template #name="{ row }">
        {{ row.name }} <span class="muted">{{ row.id }}</span>
      </template>
      <template #parent="{ row }">{{ row.parent ? nameOf('dept', row.parent) : '—' }}</template>
      <template #leaders="{ row }">{{ namesOf(row.leaders) || '—' }}</template>
      <template #actions="{ row }">
        <a-button size="small" @click="opened = row">{{ t('members') }}</a-button>
        <a-button v-if="can('directory:write')" size="small" @click="edit(row)">{{ common('edit') }}</a-button>
      </template>
    </ListTable>
  </LoadState>
  <MembersDialog v-if="opened" :id="opened.id" kind="department" :title="opened.name" @close="opened = undefined" />
  <FormDialog
    v-if="draft"
    :title="draft.isNew ? t('addDepartment') : t('department')"
    :ok-text="common('save')"
    :submit="save"
    @close="draft = undefined"
  >
    <TextRow v-model="draft.id" :label="t('id')" :disabled="!draft.isNew" required />
    <TextRow v-model="draft.name" :label="common('name')" required />
    <PickRow v-model="draft.parent" :label="t('parent')" kind="dept" single />
    <PickRow v-model="draft.leaders" :label="t('leaders')" />
  </FormDialog>
</template>
