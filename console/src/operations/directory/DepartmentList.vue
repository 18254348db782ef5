<script setup lang="ts">
import { shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import { nameOf } from '@/shared/directory'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import { namesOf } from '@/shared/people'
import { t } from '../messages'
import DepartmentDialog from './DepartmentDialog.vue'
import MembersDialog from './MembersDialog.vue'

type Department = Schemas['DepartmentView']

const props = defineProps<{ q: string }>()
const departments = usePages(
  (cursor) => api.get('/v1/departments', { query: { q: props.q, cursor } }),
  () => props.q,
)
const opened = shallowRef<Department>()
const editing = shallowRef<{ department?: Department }>()
</script>

<template>
  <Teleport v-if="can('directory:write')" to="#directory-add" defer>
    <a-button type="primary" @click="editing = {}">{{ t('addDepartment') }}</a-button>
  </Teleport>
  <LoadState :of="departments" :filtered="Boolean(q)">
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
        <a-button v-if="can('directory:write')" size="small" @click="editing = { department: row }">{{
          common('edit')
        }}</a-button>
      </template>
    </ListTable>
  </LoadState>
  <MembersDialog v-if="opened" :id="opened.id" kind="department" :title="opened.name" @close="opened = undefined" />
  <DepartmentDialog
    v-if="editing"
    :department="editing.department"
    :then="departments.reload"
    @close="editing = undefined"
  />
</template>
