<script setup lang="ts">
import { api } from '@/api/client'
import { hasStatus } from '@/api/errors'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import TableEditor from './TableEditor.vue'

const props = defineProps<{ name: string }>()

/** A table that does not exist yet opens as a new one. */
const found = useLoad(
  async () => ({
    table: await api.get('/v1/tables/{name}', { path: { name: props.name } }).catch((error: unknown) => {
      if (!hasStatus(error, 404)) throw error
      return undefined
    }),
  }),
  () => props.name,
)
</script>

<template>
  <TableEditor v-if="found.data" :key="name" :name="name" :opened="found.data.table" />
  <LoadState v-else :of="found" />
</template>
