<script setup lang="ts">
/** A labelled picker of one of a process's published versions. */
import { api } from '@/api/client'
import { describeError } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { formatTime } from '@/shared/format'
import { allPages, useLoad } from '@/shared/loading'

const props = defineProps<{ label: string; definition?: string; required?: boolean; placeholder?: string }>()
const version = defineModel<string>()

async function load() {
  if (!props.definition) return []
  const path = { definition_id: props.definition }
  const found = await allPages((cursor) =>
    api.get('/v1/workflow-definitions/{definition_id}/versions', { path, query: { cursor } }),
  )
  return found.map((each) => ({ value: each.version, label: `${each.version} · ${formatTime(each.published_at)}` }))
}
const versions = useLoad(load, () => props.definition)
</script>

<template>
  <FieldRow
    v-slot="{ id }"
    :label="label"
    :required="required"
    :mistake="versions.error ? describeError(versions.error) : undefined"
  >
    <a-select
      :id="id"
      v-model:value="version"
      :allow-clear="!required"
      :options="versions.data"
      :loading="versions.loading"
      :placeholder="placeholder"
    />
  </FieldRow>
</template>
