<script setup lang="ts">
/** Picks among the processes that the caller can read or start. */
import { computed } from 'vue'
import { common } from './messages'
import { useProcesses } from './processes'

defineProps<{ multiple?: boolean; required?: boolean }>()
const chosen = defineModel<string | string[]>()
const { processes } = useProcesses()
const options = computed(() => processes.data?.map(({ id, title }) => ({ value: id, label: title })))
</script>

<template>
  <a-select
    :value="chosen || undefined"
    show-search
    option-filter-prop="label"
    :allow-clear="!required"
    :mode="multiple ? 'multiple' : undefined"
    :options="options"
    :loading="processes.loading"
    :placeholder="required ? common('search') : common('everyProcess')"
    :not-found-content="common(processes.error ? 'failed' : 'noMatch')"
    @update:value="chosen = $event as string | string[] | undefined"
  />
</template>
