<script setup lang="ts">
import { reactive } from 'vue'
import { api, type Schemas } from '@/api/client'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import PickRow from '@/shared/PickRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from '../messages'
import PermissionsRow from '../PermissionsRow.vue'
import { requireFree } from './saving'

const { user, then } = defineProps<{ user?: Schemas['UserView']; then: () => Promise<void> }>()

const draft = reactive({
  id: user?.id ?? '',
  name: user?.name ?? '',
  email: user?.email ?? '',
  department: user?.department ? [user.department] : [],
  roles: user?.roles ?? [],
  posts: user?.posts ?? [],
  groups: user?.groups ?? [],
  permissions: user?.permissions ?? [],
  active: user?.active ?? true,
})

async function save() {
  const id = user?.id ?? draft.id.trim()
  if (!user) await requireFree(id, api.get('/v1/users/{user_id}', { path: { user_id: id } }))
  await api.post('/v1/directory/import', { body: { users: [{ ...draft, id, department: draft.department[0] ?? '' }] } })
  await then()
}
</script>

<template>
  <FormDialog :title="user?.name ?? t('addUser')" :ok-text="common('save')" :submit="save">
    <TextRow v-if="!user" v-model="draft.id" :label="t('id')" required />
    <TextRow v-model="draft.name" :label="t('personName')" required />
    <TextRow v-model="draft.email" :label="t('email')" type="email" />
    <PickRow v-model="draft.department" :label="t('department')" kind="dept" single />
    <PickRow
      v-for="kind in ['role', 'post', 'group'] as const"
      :key="kind"
      v-model="draft[`${kind}s`]"
      :label="t(`tab.${kind}`)"
      :kind="kind"
      open-ended
    />
    <PermissionsRow v-model="draft.permissions" />
    <a-checkbox v-model:checked="draft.active">{{ t('activeHelp') }}</a-checkbox>
  </FormDialog>
</template>
