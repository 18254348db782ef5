<script setup lang="ts">
/** What a person was sent, and what became of it. */
import { ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { can, me } from '@/session/session'
import { formatTime } from '@/shared/format'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import PickRow from '@/shared/PickRow.vue'
import RefreshButton from '@/shared/RefreshButton.vue'
import SectionCard from '@/shared/SectionCard.vue'
import StateTag from '@/shared/StateTag.vue'
import { t } from './messages'

const user = ref(me.value?.user ? [me.value.user.id] : [])
const messages = usePages<Schemas['MessageView']>(
  async (cursor) =>
    user.value[0]
      ? api.get('/v1/notifications', { query: { user: user.value[0], cursor } })
      : { items: [], next_cursor: null },
  user,
)
defineExpose({ reload: messages.reload })
</script>

<template>
  <SectionCard :title="t('log')">
    <template #actions><RefreshButton :of="messages" /></template>
    <PickRow v-if="can('admin')" v-model="user" :label="t('logOf')" single />
    <LoadState :of="messages" :empty="t('noMessages')">
      <ListTable
        :rows="messages.data"
        :row-key="(row) => row.id"
        :columns="{ about: t('about'), channel: t('channel'), state: t('state') }"
      >
        <template #about="{ row }">
          <router-link v-if="row.instance_id" :to="`/requests/${row.instance_id}`">
            {{ t(row.task_id ? 'about.task' : 'about.request') }}
          </router-link>
          <span v-else>{{ t('about.test') }}</span>
          <div class="muted">{{ formatTime(row.at) }}</div>
        </template>
        <template #channel="{ row }">{{ t(row.channel) }}</template>
        <template #state="{ row }">
          <StateTag :state="row.state === 'sent' ? 'delivered' : row.state">{{ t(`state.${row.state}`) }}</StateTag>
          <div class="muted">{{ row.attempts.at(-1)?.error }}</div>
        </template>
      </ListTable>
    </LoadState>
  </SectionCard>
</template>
