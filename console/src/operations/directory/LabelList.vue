<script setup lang="ts">
/** Roles, posts or groups. Each exists while someone holds it, so they are changed on the person. */
import { ref } from 'vue'
import { api } from '@/api/client'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import { t } from '../messages'
import MembersDialog from './MembersDialog.vue'

const props = defineProps<{ kind: 'role' | 'post' | 'group'; q: string }>()
const labels = usePages(
  (cursor) => api.get(`/v1/${props.kind}s`, { query: { q: props.q, cursor } }),
  () => [props.kind, props.q],
)
const opened = ref<string>()
</script>

<template>
  <LoadState :of="labels" :filtered="Boolean(q)">
    <ListTable :rows="labels.data" :row-key="(row) => row.id" :columns="{ id: common('name') }">
      <template #actions="{ row }">
        <a-button size="small" @click="opened = row.id">{{ t('members') }}</a-button>
      </template>
    </ListTable>
  </LoadState>
  <MembersDialog v-if="opened" :id="opened" :kind="kind" :title="opened" @close="opened = undefined" />
</template>
