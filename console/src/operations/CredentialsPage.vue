<script setup lang="ts">
import { ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { me } from '@/session/session'
import { formatTime } from '@/shared/format'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import PersonChip from '@/shared/PersonChip.vue'
import { useRemoval } from '@/shared/removal'
import StateTag from '@/shared/StateTag.vue'
import TablePage from '@/shared/TablePage.vue'
import CredentialDialog from './CredentialDialog.vue'
import { t } from './messages'
import { permissionNames } from './permissions'
import SecretDialog from './SecretDialog.vue'

type Credential = Schemas['CredentialView']

const credentials = usePages((cursor) => api.get('/v1/credentials', { query: { cursor } }))
const adding = ref(false)
const token = ref<string>()

function stateOf({ revoked_at, expires_at, user_active }: Credential) {
  if (revoked_at) return 'revoked'
  if (expires_at && new Date(expires_at) <= new Date()) return 'expired'
  return user_active === false ? 'userInactive' : 'active'
}

const withheld = ({ permissions, effective_permissions: held = [] }: Credential) =>
  permissions.filter((each) => !held.includes(each))

function closeDialog() {
  adding.value = false
  void credentials.reload()
}

const revoke = useRemoval<Credential>({
  title: ({ name }) => t('revokeAsk', { name }),
  consequence: () => t('revokeHelp'),
  okText: () => t('revoke'),
  remove: ({ id }) => api.delete('/v1/credentials/{credential_id}', { path: { credential_id: id } }),
  then: credentials.reload,
})
</script>

<template>
  <TablePage :title="t('credentials')" :subtitle="t('credentialsHelp')" :of="credentials">
    <template #actions>
      <a-button type="primary" @click="adding = true">{{ t('newCredential') }}</a-button>
    </template>
    <ListTable
      :rows="credentials.data"
      :row-key="(row) => row.id"
      :columns="{
        name: common('name'),
        user_id: t('actsAs'),
        rights: t('permissions'),
        expires: t('expires'),
        state: t('status'),
      }"
    >
      <template #name="{ row }">
        {{ row.name }}
        <div class="muted">{{ row.id === me?.credential_id ? t('yours') : formatTime(row.created_at) }}</div>
      </template>
      <template #user_id="{ row }"><PersonChip v-if="row.user_id" :user="row.user_id" /></template>
      <template #rights="{ row }">
        {{ permissionNames(row.effective_permissions ?? []) || '—' }}
        <div v-if="stateOf(row) === 'active' && withheld(row).length" class="muted">
          {{ t('withheld', { names: permissionNames(withheld(row)) }) }}
        </div>
        <div v-if="row.queues" class="muted">{{ t('queueScope') }}: {{ row.queues.join(', ') || '—' }}</div>
      </template>
      <template #expires="{ row }">{{ formatTime(row.expires_at) || '—' }}</template>
      <template #state="{ row }">
        <StateTag :state="stateOf(row)">{{ t(`state.${stateOf(row)}`) }}</StateTag>
      </template>
      <template #actions="{ row }">
        <a-button v-if="!row.revoked_at" size="small" danger @click="revoke(row)">{{ t('revoke') }}</a-button>
      </template>
    </ListTable>
    <template #dialogs>
      <CredentialDialog v-if="adding" @created="token = $event" @close="closeDialog" />
      <SecretDialog v-else-if="token" :title="t('token')" :secret="token" @close="token = undefined" />
    </template>
  </TablePage>
</template>
