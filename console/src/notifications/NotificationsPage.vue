<script setup lang="ts">
import { api, type Schemas } from '@/api/client'
import { isPerson } from '@/session/session'
import { useAction } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import PageFrame from '@/shared/PageFrame.vue'
import SectionCard from '@/shared/SectionCard.vue'
import MessageLog from './MessageLog.vue'
import { t } from './messages'

type Chosen = Required<Schemas['Preferences']>

const read = () => api.get('/v1/notifications/preferences')
const chosen = useLoad(async () => (isPerson() ? read() : undefined))
// It reads again first, so that a choice made in another tab is kept.
const change = useAction(async (changed: (now: Chosen) => Partial<Chosen>) => {
  const { channels, digest } = await read()
  await api.put('/v1/notifications/preferences', { body: { channels, digest, ...changed({ channels, digest }) } })
  await chosen.reload()
})
const toggle = (name: Chosen['channels'][number], on: boolean) =>
  change.run(({ channels }) => ({ channels: [...channels.filter((each) => each !== name), ...(on ? [name] : [])] }))
</script>

<template>
  <PageFrame :title="t('notifications')">
    <div class="stack">
      <SectionCard v-if="chosen.data" :title="t('how')">
        <div v-if="chosen.data.available.length" class="stack" style="gap: 8px">
          <a-checkbox
            v-for="name in chosen.data.available"
            :key="name"
            :checked="chosen.data.channels.includes(name)"
            @update:checked="toggle(name, $event)"
          >
            {{ t(name) }}
          </a-checkbox>
          <a-checkbox :checked="chosen.data.digest" @update:checked="change.run(() => ({ digest: $event }))">
            {{ t('digest') }}
          </a-checkbox>
        </div>
        <span v-else class="muted">{{ t('noChannels') }}</span>
      </SectionCard>
      <MessageLog />
    </div>
  </PageFrame>
</template>
