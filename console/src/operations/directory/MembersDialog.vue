<script setup lang="ts">
import { api } from '@/api/client'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import OpenDialog from '@/shared/OpenDialog.vue'
import PersonChip from '@/shared/PersonChip.vue'
import { t } from '../messages'

const ROUTES = {
  department: '/v1/departments/{department_id}/members',
  role: '/v1/roles/{role_id}/members',
  post: '/v1/posts/{post_id}/members',
  group: '/v1/groups/{group_id}/members',
} as const

const props = defineProps<{ kind: keyof typeof ROUTES; id: string; title: string }>()
defineEmits<{ close: [] }>()
const members = usePages((cursor) =>
  api.get(ROUTES[props.kind], { path: { [`${props.kind}_id`]: props.id }, query: { cursor } }),
)
</script>

<template>
  <OpenDialog :title="title" @close="$emit('close')">
    <LoadState :of="members" :empty="t('noMembers')">
      <div class="stack">
        <PersonChip v-for="user in members.data" :key="user.id" :user="user.id" />
      </div>
    </LoadState>
  </OpenDialog>
</template>
