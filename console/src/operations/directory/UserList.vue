<script setup lang="ts">
import { ref, shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import { nameOf } from '@/shared/directory'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import StateTag from '@/shared/StateTag.vue'
import HandoverDialog from '../jobs/HandoverDialog.vue'
import { t } from '../messages'
import UserDialog from './UserDialog.vue'

const props = defineProps<{ q: string }>()
const users = usePages(
  (cursor) => api.get('/v1/users', { query: { q: props.q, cursor } }),
  () => props.q,
)
const editing = shallowRef<{ user?: Schemas['UserView'] }>()
const leaver = ref<string>()
</script>

<template>
  <Teleport v-if="can('directory:write')" to="#directory-add" defer>
    <a-button type="primary" @click="editing = {}">{{ t('addUser') }}</a-button>
  </Teleport>
  <LoadState :of="users" :filtered="Boolean(q)">
    <ListTable
      :rows="users.data"
      :row-key="(row) => row.id"
      :columns="{
        name: t('personName'),
        email: t('email'),
        department: t('department'),
        labels: t('memberships'),
        state: t('status'),
      }"
    >
      <template #name="{ row }">
        {{ row.name }} <span class="muted">{{ row.id }}</span>
      </template>
      <template #department="{ row }">{{ row.department ? nameOf('dept', row.department) : '—' }}</template>
      <template #labels="{ row }">{{ [...row.roles, ...row.posts, ...row.groups].join(', ') || '—' }}</template>
      <template #state="{ row }">
        <StateTag :state="row.active ? 'active' : 'inactive'">
          {{ t(row.active ? 'state.active' : 'state.inactive') }}
        </StateTag>
      </template>
      <template #actions="{ row }">
        <a-button v-if="can('directory:write')" size="small" @click="editing = { user: row }">
          {{ common('edit') }}
        </a-button>
        <a-button v-if="can('admin')" size="small" @click="leaver = row.id">{{ t('handOver') }}</a-button>
      </template>
    </ListTable>
  </LoadState>
  <UserDialog v-if="editing" :user="editing.user" :then="users.reload" @close="editing = undefined" />
  <HandoverDialog v-if="leaver" :user="leaver" @close="leaver = undefined" />
</template>
