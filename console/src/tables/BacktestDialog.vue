<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import ProcessSelect from '@/shared/ProcessSelect.vue'
import type { Content } from './content'
import { t } from './messages'

const props = defineProps<{ name: string; table: Content }>()
const router = useRouter()
const definition = ref('')

async function start() {
  const tables = { [props.name]: props.table }
  const { job } = await api.post('/v1/jobs', { body: { kind: 'backtest', definition: definition.value, tables } })
  await router.push(`/jobs/${job.id}`)
}
</script>

<template>
  <FormDialog :title="t('backtest')" :ok-text="t('backtest')" :incomplete="!definition" :submit="start">
    <FieldRow v-slot="{ id }" :label="t('process')" :help="t('backtestHelp')" required>
      <ProcessSelect :id="id" v-model="definition" required />
    </FieldRow>
  </FormDialog>
</template>
