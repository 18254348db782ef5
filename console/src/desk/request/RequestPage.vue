<script setup lang="ts">
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import { hasStatus } from '@/api/errors'
import { useAction } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { earlierPage } from '@/shared/navigation'
import PageFrame from '@/shared/PageFrame.vue'
import { actorName } from '@/shared/people'
import RefreshButton from '@/shared/RefreshButton.vue'
import SectionCard from '@/shared/SectionCard.vue'
import RequestStatus from '../parts/RequestStatus.vue'
import { loadInstanceDetail } from './instanceDetail'
import EvidenceButtons from './EvidenceButtons.vue'
import { t } from './messages'
import RequestView from './RequestView.vue'

const props = defineProps<{ id: string }>()
const detail = useLoad(
  () => loadInstanceDetail(props.id),
  () => props.id,
)
const request = computed(() => detail.data?.request)

const back = earlierPage(useRouter(), (path) => !/^\/(requests|tasks|start)\//.test(path))?.path ?? '/'

const archived = computed(() => hasStatus(detail.error, 404) && detail.error.details.archived)
const { run: restore, busy } = useAction(async () => {
  await api.post('/v1/instances/{instance_id}/restore', { path: { instance_id: props.id }, body: {} })
  await detail.reload()
})
</script>

<template>
  <PageFrame
    :title="request?.title ?? t('request')"
    :subtitle="request && t('startedBy', { name: actorName(request.starter), time: formatTime(request.started_at) })"
    :back="back"
  >
    <template #tags><RequestStatus v-if="request" :request="request" /></template>
    <template #actions><RefreshButton :of="detail" /></template>
    <SectionCard v-if="archived" :title="t('archived')">
      <div class="row wrap">
        <a-button type="primary" :loading="busy" @click="restore()">{{ t('do.restore') }}</a-button>
        <EvidenceButtons :id="id" />
      </div>
    </SectionCard>
    <LoadState v-else :of="detail">
      <RequestView v-if="detail.data" :key="id" :detail="detail.data" :reload="detail.reload" />
    </LoadState>
  </PageFrame>
</template>
