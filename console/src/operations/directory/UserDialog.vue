<script setup lang="ts">
import { h, shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { objectOf } from '@/api/json'
import FreeFields from '@/forms/inputs/FreeFields.vue'
import { useEditing } from '@/shared/editing'
import EditingNotice from '@/shared/EditingNotice.vue'
import { useFeedback } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import PickRow from '@/shared/PickRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { t } from '../messages'
import { t as own } from './messages'
import { permissionName } from '../permissions'
import PermissionsRow from '../PermissionsRow.vue'
import { consequencesOf } from './consequences'

const props = defineProps<{ user?: Schemas['UserView']; then: () => Promise<void> }>()
const { confirm } = useFeedback()

const stored = shallowRef(props.user)
const { draft, save, editing } = useEditing({
  name: `user:${props.user?.id ?? ''}`,
  resource: stored,
  draftOf: (user) => ({
    id: user?.id ?? '',
    name: user?.name ?? '',
    email: user?.email ?? '',
    locale: user?.locale ?? '',
    timezone: user?.timezone ?? '',
    department: user?.department ?? '',
    manager: user?.manager ?? '',
    attributes: objectOf(user?.attributes),
    roles: user?.roles ?? [],
    posts: user?.posts ?? [],
    groups: user?.groups ?? [],
    permissions: user?.permissions ?? [],
    active: user?.active ?? true,
  }),
  read: ({ id }) => api.get('/v1/users/{user_id}', { path: { user_id: id } }),
  update: (body, headers, { id }) => api.patch('/v1/users/{user_id}', { path: { user_id: id }, body, headers }),
  create: (user) => api.post('/v1/users', { body: { ...user, id: user.id.trim() } }),
})

const fields = () => ({
  name: { title: t('personName') },
  email: { title: t('email') },
  locale: { title: own('field.locale') },
  timezone: { title: own('field.timezone') },
  department: { title: t('department'), format: 'department' },
  manager: { title: t('manager'), format: 'user' },
  attributes: { title: t('attributes') },
  roles: { title: t('tab.role') },
  posts: { title: t('tab.post') },
  groups: { title: t('tab.group') },
  permissions: {
    title: t('permissions'),
    items: { oneOf: stored.value?.permissions?.map((each) => ({ const: each, title: permissionName(each) })) },
  },
  active: {
    title: t('status'),
    oneOf: [true, false].map((active) => ({ const: active, title: t(active ? 'state.active' : 'state.inactive') })),
  },
})

async function isConfirmed(user: Schemas['UserView']) {
  const items = (await consequencesOf(user, draft.value)).map((text) => h('li', text))
  if (!items.length) return true
  const leaves = user.active && !draft.value.active
  return confirm({
    title: leaves ? t('deactivateAsk', { name: user.name }) : t('giveUpAsk'),
    content: h('ul', { class: 'bullets' }, items),
    okText: t(leaves ? 'deactivate' : 'giveUp'),
    danger: true,
  })
}

async function submit() {
  if (stored.value && !(await isConfirmed(stored.value))) return false
  const saved = await save()
  await props.then()
  return saved
}
</script>

<template>
  <FormDialog :title="stored?.name ?? t('addUser')" :ok-text="common('save')" :submit="submit">
    <EditingNotice :of="editing" :fields="fields()" />
    <TextRow v-if="!stored" v-model="draft.id" name="id" :label="t('id')" required />
    <TextRow v-model="draft.name" name="name" :label="t('personName')" required />
    <TextRow v-model="draft.email" name="email" :label="t('email')" type="email" />
    <TextRow v-model="draft.locale" name="locale" :label="own('field.locale')" placeholder="en-GB, zh-CN" />
    <TextRow v-model="draft.timezone" name="timezone" :label="own('field.timezone')" placeholder="Asia/Shanghai" />
    <PickRow
      :model-value="draft.department ? [draft.department] : []"
      :label="t('department')"
      kind="dept"
      single
      @update:model-value="draft.department = $event[0] ?? ''"
    />
    <PickRow
      :model-value="draft.manager ? [draft.manager] : []"
      :label="t('manager')"
      single
      @update:model-value="draft.manager = $event[0] ?? ''"
    />
    <PickRow
      v-for="kind in ['role', 'post', 'group'] as const"
      :key="kind"
      v-model="draft[`${kind}s`]"
      :label="t(`tab.${kind}`)"
      :kind="kind"
      open-ended
    />
    <FieldRow group name="attributes" :label="t('attributes')" :help="t('attributesHelp')">
      <FreeFields v-model="draft.attributes" :declared="[]" />
    </FieldRow>
    <PermissionsRow v-model="draft.permissions" />
    <a-checkbox v-model:checked="draft.active">{{ t('activeHelp') }}</a-checkbox>
  </FormDialog>
</template>
