<script setup lang="ts">
import { api } from '@/api/client'
import { useAction } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import OpenDialog from '@/shared/OpenDialog.vue'
import PersonChip from '@/shared/PersonChip.vue'
import { contentOf, type Content } from './content'
import { t } from './messages'

const { name } = defineProps<{ name: string }>()
const emit = defineEmits<{ pick: [table: Content]; close: [] }>()

const versions = usePages((cursor) => api.get('/v1/tables/{name}/versions', { path: { name }, query: { cursor } }))
const { run: pick } = useAction(async (version: number) =>
  emit('pick', contentOf(await api.get('/v1/tables/{name}/versions/{version}', { path: { name, version } }))),
)
</script>

<template>
  <OpenDialog :title="t('versions')" :width="760" @close="emit('close')">
    <LoadState :of="versions">
      <ListTable
        :rows="versions.data"
        :row-key="(row) => row.version"
        :columns="{ version: t('version'), effective: t('effective'), reason: t('reason') }"
      >
        <template #version="{ row }">
          <div>{{ t('versionN', { n: row.version }) }}</div>
          <PersonChip v-if="row.created_by" :user="row.created_by" />
        </template>
        <template #effective="{ row }">{{ formatTime(row.effective_from) }}</template>
        <template #actions="{ row }">
          <a-button size="small" @click="pick(row.version)">{{ t('loadVersion') }}</a-button>
        </template>
      </ListTable>
    </LoadState>
  </OpenDialog>
</template>
