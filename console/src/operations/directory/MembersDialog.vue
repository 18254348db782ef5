<script setup lang="ts">
import { api } from '@/api/client'
import PersonChip from '@/desk/parts/PersonChip.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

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
  <a-modal open :title="title" :footer="null" @cancel="$emit('close')">
    <LoadState :of="members" :empty="t('noMembers')">
      <div class="stack" style="margin-top: 12px">
        <PersonChip v-for="user in members.data" :key="user.id" :user="user.id" />
      </div>
    </LoadState>
  </a-modal>
</template>
