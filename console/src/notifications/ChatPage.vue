<script setup lang="ts">
import { shallowRef, useTemplateRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { isPerson } from '@/session/session'
import { useAction, useFeedback } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import PageFrame from '@/shared/PageFrame.vue'
import { useRemoval } from '@/shared/removal'
import SectionCard from '@/shared/SectionCard.vue'
import ConnectDialog from './ConnectDialog.vue'
import MessageLog from './MessageLog.vue'
import { t } from './messages'

type Chat = Schemas['ChatView']

const chats = useLoad(() => api.get('/v1/chat'))
const connecting = shallowRef<Chat>()
const log = useTemplateRef('log')
const { message } = useFeedback()

const test = useAction(async ({ service }: Chat) => {
  await api.post('/v1/chat/{service}/test', { path: { service }, body: {} })
  void message.success(t('testSent'))
  await log.value?.reload()
})
const disconnect = useRemoval<Chat>({
  title: ({ service }) => t(service),
  consequence: () => t('disconnectHelp'),
  okText: () => t('disconnect'),
  remove: ({ service }) => api.delete('/v1/chat/{service}', { path: { service } }),
  then: chats.reload,
})
</script>

<template>
  <PageFrame :title="t('chat')" :subtitle="t('chatHelp')">
    <LoadState :of="chats">
      <div class="stack">
        <SectionCard v-for="chat in chats.data?.items" :key="chat.service" :title="t(chat.service)">
          <div class="row wrap">
            <span class="grow">
              {{
                chat.host ? t('connected', { host: chat.host, time: formatTime(chat.connected_at) }) : t('notConnected')
              }}
            </span>
            <a-button @click="connecting = chat">{{ t(chat.host ? 'reconnect' : 'connect') }}</a-button>
            <a-button v-if="chat.host && isPerson()" @click="test.run(chat)">{{ t('test') }}</a-button>
            <a-button v-if="chat.host" danger @click="disconnect(chat)">{{ t('disconnect') }}</a-button>
          </div>
        </SectionCard>
        <MessageLog ref="log" />
      </div>
    </LoadState>
    <ConnectDialog v-if="connecting" :chat="connecting" :then="chats.reload" @close="connecting = undefined" />
  </PageFrame>
</template>
