<script setup lang="ts">
/** What is typed here is secret, so unlike other dialogs this one keeps none of it. */
import { ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import CopyButton from '@/operations/CopyButton.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { useLoad } from '@/shared/loading'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'

const SECRETS = {
  slack: ['bot_token', 'signing_secret'],
  feishu: ['app_id', 'app_secret', 'encrypt_key', 'verification_token'],
  teams: [],
} as const

const { chat, then } = defineProps<{ chat: Schemas['ChatView']; then: () => Promise<void> }>()
const typed = ref<Record<string, string>>({})

const toCopy = useLoad(async () => {
  if (chat.service !== 'slack') return chat.callback_path && location.origin + chat.callback_path
  const { manifest } = await api.get('/v1/chat/slack/manifest', { query: { api_url: location.origin } })
  return JSON.stringify(manifest, null, 2)
})

async function connect() {
  const body = Object.fromEntries(Object.entries(typed.value).map(([key, value]) => [key, value.trim() || null]))
  await api.put('/v1/chat/{service}', { path: { service: chat.service }, body })
  await then()
}
</script>

<template>
  <FormDialog :title="t(chat.service)" :ok-text="t('connect')" :submit="connect">
    <span>{{ t(`help.${chat.service}`) }}</span>
    <template v-if="toCopy.data">
      <pre class="mono" tabindex="0">{{ toCopy.data }}</pre>
      <CopyButton :text="toCopy.data" style="align-self: start" />
    </template>
    <TextRow
      v-for="key in SECRETS[chat.service]"
      :key="key"
      v-model="typed[key]"
      :name="key"
      :label="t(key)"
      :type="key === 'app_id' ? 'text' : 'password'"
      autocomplete="off"
      required
    />
    <TextRow v-if="chat.service === 'teams'" v-model="typed.url" name="url" :label="t('webhook')" required />
    <TextRow v-else v-model="typed.url" name="url" :label="t('baseUrl')" :help="t('baseUrl.help')" />
  </FormDialog>
</template>

<style scoped>
pre {
  max-height: 160px;
  padding: 8px;
  margin: 0;
  overflow: auto;
  background: var(--ground);
}
</style>
