<script setup lang="ts">
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import { useAction } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { earlierPage } from '@/shared/navigation'
import PageFrame from '@/shared/PageFrame.vue'
import { actorName } from '@/shared/people'
import RefreshButton from '@/shared/RefreshButton.vue'
import RequestStatus from '../parts/RequestStatus.vue'
import { loadInstanceDetail } from './instanceDetail'
import { t } from './messages'
import RequestView from './RequestView.vue'

const props = defineProps<{ id: string }>()
const detail = useLoad(
  () => loadInstanceDetail(props.id),
  () => props.id,
)
const request = computed(() => detail.data?.request)

const back = earlierPage(useRouter(), (path) => !/^\/(requests|tasks|start)\//.test(path))?.path ?? '/'

const { run: restore, busy } = useAction(async () => {
  await api.post('/v1/instances/{instance_id}/restore', { path: { instance_id: props.id }, body: {} })
  await detail.reload()
})
</script>

<template>
  <PageFrame
    :title="request?.title ?? t('request')"
    :subtitle="
      request &&
      `${request.number} · ${t('startedBy', { name: actorName(request.starter), time: formatTime(request.started_at) })}`
    "
    :back="back"
  >
    <template #tags><RequestStatus v-if="request" :request="request" /></template>
    <template #actions><RefreshButton :of="detail" /></template>
    <a-alert v-if="request?.archived" type="info" show-icon :message="t('archived')" style="margin-bottom: 16px">
      <template v-if="detail.data?.progress.actions.includes('restore')" #action>
        <a-button :loading="busy" @click="restore()">{{ t('do.restore') }}</a-button>
      </template>
    </a-alert>
    <LoadState :of="detail">
      <RequestView v-if="detail.data" :key="id" :detail="detail.data" :reload="detail.reload" />
    </LoadState>
  </PageFrame>
</template>
