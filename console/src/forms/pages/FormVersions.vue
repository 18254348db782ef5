<script setup lang="ts">
import { api } from '@/api/client'
import { objectOf, type JsonObject } from '@/api/json'
import { formatTime } from '@/shared/format'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import OpenDialog from '@/shared/OpenDialog.vue'
import { t as forms } from '../messages'
import { fieldsOf, flattened } from '../schema'
import { t } from './messages'

const props = defineProps<{ name: string }>()
defineEmits<{ pick: [schema: JsonObject]; close: [] }>()

const versions = usePages((cursor) =>
  api.get('/v1/forms/{name}/versions', { path: { name: props.name }, query: { cursor } }),
)
const titles = (schema: unknown) => fieldsOf(flattened(objectOf(schema))).map((field) => field.title)
</script>

<template>
  <OpenDialog :title="t('versions')" :width="680" @close="$emit('close')">
    <LoadState :of="versions">
      <ListTable
        :rows="versions.data"
        :row-key="(row) => row.version"
        :columns="{ version: t('version'), fields: forms('fields') }"
      >
        <template #version="{ row }">
          {{ t('versionN', { n: row.version }) }}
          <div class="muted" style="white-space: nowrap">{{ formatTime(row.created_at) }}</div>
        </template>
        <template #fields="{ row }">{{ titles(row.schema).join(', ') || '—' }}</template>
        <template #actions="{ row }">
          <a-button size="small" @click="$emit('pick', objectOf(row.schema))">{{ t('loadVersion') }}</a-button>
        </template>
      </ListTable>
    </LoadState>
  </OpenDialog>
</template>
