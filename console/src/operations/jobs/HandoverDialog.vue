<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import FormDialog from '@/shared/FormDialog.vue'
import PickRow from '@/shared/PickRow.vue'
import { t } from '../messages'

const props = defineProps<{ user?: string }>()
const router = useRouter()
const leaver = ref(props.user ? [props.user] : [])
const successor = ref<string[]>([])

async function start() {
  const { job } = await api.post('/v1/jobs', {
    body: { kind: 'handover', user: leaver.value[0]!, successor: successor.value[0] },
  })
  await router.push(`/jobs/${job.id}`)
}
</script>

<template>
  <FormDialog :title="t('job.handover')" :ok-text="t('handOver')" :incomplete="!leaver.length" :submit="start">
    <span class="muted">{{ t('handoverHelp') }}</span>
    <PickRow v-model="leaver" :label="t('leaver')" single required inactive />
    <PickRow v-model="successor" :label="t('successor')" :except="leaver" single />
  </FormDialog>
</template>
