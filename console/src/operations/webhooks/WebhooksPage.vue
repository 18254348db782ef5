<script setup lang="ts">
import { ref } from 'vue'
import { api, ifMatch, type Schemas } from '@/api/client'
import { t as desk } from '@/desk/messages'
import { reloadingOnClash } from '@/shared/editing'
import { useAction } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import { useProcesses } from '@/shared/processes'
import ProcessSelect from '@/shared/ProcessSelect.vue'
import { useRemoval } from '@/shared/removal'
import StateTag from '@/shared/StateTag.vue'
import TablePage from '@/shared/TablePage.vue'
import TextRow from '@/shared/TextRow.vue'
import { describe } from '@/wording/describe'
import { t } from '../messages'
import SecretDialog from '../SecretDialog.vue'
import { requireSecret } from '../secrets'

type Webhook = Schemas['WebhookView']
const SUGGESTED = [
  'instance.*',
  'instance.started',
  'instance.approved',
  'instance.rejected',
  'task.*',
  'task.created',
  'incident.*',
  'node.*',
]

const webhooks = usePages((cursor) => api.get('/v1/webhooks', { query: { cursor } }))
const { titleOf } = useProcesses()
const draft = ref<Required<Schemas['WebhookRequest']>>()
const secret = ref<string>()

const deleteWebhook = (webhook: Webhook) =>
  api.delete('/v1/webhooks/{webhook_id}', { path: { webhook_id: webhook.id }, headers: ifMatch(webhook) })

async function create() {
  const created = await api.post('/v1/webhooks', { body: draft.value })
  secret.value = await requireSecret(created.secret, () => deleteWebhook(created.webhook), t('secretLost'))
  await webhooks.reload()
}

const { run: toggle } = useAction(async (webhook: Webhook) => {
  const call = { path: { webhook_id: webhook.id }, headers: ifMatch(webhook) }
  await reloadingOnClash(
    api.post(`/v1/webhooks/{webhook_id}/${webhook.enabled ? 'disable' : 'enable'}`, call),
    webhooks.reload,
  )
  await webhooks.reload()
})
const remove = useRemoval<Webhook>({
  title: () => t('deleteWebhook'),
  consequence: () => t('deleteWebhookHelp'),
  okText: () => common('delete'),
  remove: deleteWebhook,
  then: webhooks.reload,
})
</script>

<template>
  <TablePage :title="t('webhooks')" :subtitle="t('webhooksHelp')" :of="webhooks" :empty="t('noWebhooks')">
    <template #actions>
      <a-button type="primary" @click="draft = { url: '', types: [], definitions: [] }">{{ t('newWebhook') }}</a-button>
    </template>
    <ListTable
      :rows="webhooks.data"
      :row-key="(row) => row.id"
      :columns="{ url: t('address'), types: t('events'), scope: desk('processes'), state: t('status') }"
    >
      <template #types="{ row }">{{ row.types.join(', ') || t('everyEvent') }}</template>
      <template #scope="{ row }">
        {{ row.definitions.map(titleOf).join(common('separator')) || common('everyProcess') }}
      </template>
      <template #state="{ row }">
        <StateTag :state="row.enabled ? 'active' : 'inactive'">
          {{ t(row.enabled ? 'state.active' : 'state.inactive') }}
        </StateTag>
        <div class="muted">{{ describe({ message: row.disabled_reason, message_id: row.disabled_message_id }) }}</div>
      </template>
      <template #actions="{ row }">
        <a-button size="small" :href="`#/webhooks/${row.id}`">{{ t('deliveries') }}</a-button>
        <a-button size="small" @click="toggle(row)">{{ t(row.enabled ? 'disable' : 'enable') }}</a-button>
        <a-button size="small" danger @click="remove(row)">{{ common('delete') }}</a-button>
      </template>
    </ListTable>
    <template #dialogs>
      <FormDialog
        v-if="draft"
        :title="t('newWebhook')"
        :ok-text="common('create')"
        :submit="create"
        @close="draft = undefined"
      >
        <TextRow v-model="draft.url" :label="t('address')" type="url" required />
        <FieldRow v-slot="{ id }" :label="t('events')" :help="t('eventsHelp')">
          <a-select
            :id="id"
            v-model:value="draft.types"
            mode="tags"
            :placeholder="t('everyEvent')"
            :options="SUGGESTED.map((value) => ({ value }))"
          />
        </FieldRow>
        <FieldRow v-slot="{ id }" :label="desk('processes')">
          <ProcessSelect :id="id" v-model="draft.definitions" multiple />
        </FieldRow>
      </FormDialog>
      <SecretDialog v-else-if="secret" :title="t('secret')" :secret="secret" @close="secret = undefined" />
    </template>
  </TablePage>
</template>
