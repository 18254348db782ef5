<script setup lang="ts">
import { ref } from 'vue'
import { api } from '@/api/client'
import TimeInput from '@/forms/inputs/TimeInput.vue'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { allPages, useLoad } from '@/shared/loading'
import { common } from '@/shared/messages'
import PickRow from '@/shared/PickRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'
import type { Permission } from './permissions'
import PermissionsRow from './PermissionsRow.vue'

const emit = defineEmits<{ made: [token?: string] }>()

const name = ref('')
const user = ref<string[]>([])
const permissions = ref<Permission[]>([])
const scope = ref<string[]>([])
const expires = ref('')
const queues = useLoad(() => allPages((cursor) => api.get('/v1/queues', { query: { cursor } })))

async function create() {
  const body = {
    name: name.value.trim(),
    permissions: permissions.value,
    user_id: user.value[0],
    queues: scope.value.length ? scope.value : undefined,
    expires_at: expires.value || undefined,
  }
  emit('made', (await api.post('/v1/credentials', { body })).token)
}
</script>

<template>
  <FormDialog :title="t('newCredential')" :ok-text="common('create')" :submit="create">
    <TextRow v-model="name" :label="common('name')" required />
    <PickRow v-model="user" :label="t('actsAs')" :help="t('actsAsHelp')" single />
    <PermissionsRow v-model="permissions" />
    <FieldRow v-if="queues.data?.length" v-slot="{ id }" :label="t('queueScope')">
      <a-select
        :id="id"
        v-model:value="scope"
        mode="multiple"
        :options="queues.data.map(({ name }) => ({ value: name }))"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('expires')"><TimeInput :id="id" v-model="expires" /></FieldRow>
  </FormDialog>
</template>
