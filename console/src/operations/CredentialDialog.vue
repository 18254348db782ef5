<script setup lang="ts">
import { computed, ref } from 'vue'
import { api } from '@/api/client'
import TimeInput from '@/forms/inputs/TimeInput.vue'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { allPages, useLoad } from '@/shared/loading'
import { common } from '@/shared/messages'
import PickRow from '@/shared/PickRow.vue'
import ProcessSelect from '@/shared/ProcessSelect.vue'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import { t } from './messages'
import { permissionNames, type Permission } from './permissions'
import PermissionsRow from './PermissionsRow.vue'
import { requireSecret } from './secrets'

const emit = defineEmits<{ created: [token: string] }>()

const name = ref('')
const user = ref<string[]>([])
const permissions = ref<Permission[]>([])
const scope = ref<string[]>([])
const processes = ref<string[]>([])
const expires = ref('')
const queues = useLoad(() => allPages((cursor) => api.get('/v1/queues', { query: { cursor } })))
const holder = useLoad(
  async () => (user.value[0] ? api.get('/v1/users/{user_id}', { path: { user_id: user.value[0] } }) : undefined),
  user,
)
const notHeld = computed(() => permissions.value.filter((each) => holder.data?.permissions?.includes(each) === false))
const unsent = useUnsent('credential', { name, user, permissions, scope, processes, expires })

async function create() {
  const body = {
    name: name.value.trim(),
    permissions: permissions.value,
    user_id: user.value[0],
    queues: scope.value.length ? scope.value : undefined,
    definitions: processes.value.length ? processes.value : undefined,
    expires_at: expires.value || undefined,
  }
  const { credential, token } = await api.post('/v1/credentials', { body })
  const revoke = () => api.delete('/v1/credentials/{credential_id}', { path: { credential_id: credential.id } })
  emit('created', await requireSecret(token, revoke, t('tokenLost')))
}
</script>

<template>
  <FormDialog :title="t('newCredential')" :ok-text="common('create')" :submit="create" :unsent="unsent">
    <TextRow v-model="name" name="name" :label="common('name')" required />
    <PickRow v-model="user" :label="t('actsAs')" :help="t('actsAsHelp')" single />
    <PermissionsRow v-model="permissions" />
    <a-alert
      v-if="notHeld.length"
      type="warning"
      show-icon
      :message="t('notHeld', { name: holder.data?.name, names: permissionNames(notHeld) })"
    />
    <FieldRow v-if="queues.data?.length" v-slot="{ id }" :label="t('queueScope')">
      <a-select
        :id="id"
        v-model:value="scope"
        mode="multiple"
        :options="queues.data.map(({ name }) => ({ value: name }))"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('processScope')" :help="t('processScopeHelp')" name="definitions">
      <ProcessSelect :id="id" v-model="processes" multiple />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('expires')" name="expires_at"
      ><TimeInput :id="id" v-model="expires"
    /></FieldRow>
  </FormDialog>
</template>
