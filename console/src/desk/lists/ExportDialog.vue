<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, type Schemas } from '@/api/client'
import FormDialog from '@/shared/FormDialog.vue'
import RadioRow from '@/shared/RadioRow.vue'
import { t } from '../messages'

const SUBJECTS = ['requests', 'decisions', 'exceptions', 'evidence'] as const
const FORMATS = ['xlsx', 'csv'] as const

const props = defineProps<{ filter: Schemas['InstanceFilter'] }>()
const router = useRouter()
const of = ref<(typeof SUBJECTS)[number]>('requests')
const format = ref<(typeof FORMATS)[number]>('xlsx')

async function start() {
  const body = { kind: 'export', of: of.value, format: format.value, filter: props.filter } as const
  await router.push(`/jobs/${(await api.post('/v1/jobs', { body })).job.id}`)
}
</script>

<template>
  <FormDialog :title="t('export')" :ok-text="t('export')" :submit="start">
    <span class="muted">{{ t('exportHelp') }}</span>
    <RadioRow
      v-model="of"
      :label="t('exportOf')"
      :options="SUBJECTS.map((value) => ({ value, label: t(`export.${value}`) }))"
    />
    <RadioRow
      v-if="of !== 'evidence'"
      v-model="format"
      :label="t('format')"
      :options="FORMATS.map((value) => ({ value, label: t(`format.${value}`) }))"
    />
  </FormDialog>
</template>
