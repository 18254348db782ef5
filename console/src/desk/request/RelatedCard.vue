<script setup lang="ts">
/** The parent and the sub-processes. Taking part in one request does not show the others. */
import { api, type Schemas } from '@/api/client'
import { hasStatus } from '@/api/errors'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import SectionCard from '@/shared/SectionCard.vue'
import RequestStatus from '../parts/RequestStatus.vue'
import { t } from './messages'

const props = defineProps<{ request: Schemas['Instance'] }>()

async function find(id: string) {
  const found = await api
    .get('/v1/instances/{instance_id}', { path: { instance_id: id }, query: { archived: true } })
    .catch((error: unknown) => (hasStatus(error, 404) ? undefined : Promise.reject(error)))
  return { id, found }
}

const related = useLoad(
  () => Promise.all([props.request.parent_id ?? [], props.request.children].flat().map(find)),
  () => props.request,
)
</script>

<template>
  <SectionCard :title="t('related')">
    <LoadState :of="related">
      <div v-for="{ id, found } in related.data" :key="id" class="row">
        <span class="muted" style="flex: none">{{ t(id === request.parent_id ? 'parent' : 'child') }}</span>
        <template v-if="found">
          <router-link :to="`/requests/${id}`" class="ellipsis">{{ found.title }} · {{ found.number }}</router-link>
          <RequestStatus :request="found" />
        </template>
        <span v-else>{{ t('unseen') }}</span>
      </div>
    </LoadState>
  </SectionCard>
</template>
