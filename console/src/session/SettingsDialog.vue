<script setup lang="ts">
import { computed, ref } from 'vue'
import { api } from '@/api/client'
import FormDialog from '@/shared/FormDialog.vue'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import { t } from './messages'

const settings = useLoad(() => api.get('/v1/sessions/settings'))
const [mail, idle, lifetime] = [ref(false), ref(''), ref('')]
const saved = computed(
  () =>
    settings.data && {
      mail: settings.data.mail,
      idle: String(settings.data.idle_minutes),
      lifetime: String(settings.data.lifetime_minutes),
    },
)
const unsent = useUnsent('sign-in-settings', { mail, idle, lifetime }, () => saved.value)

/** Only what was changed here is sent, so that another administrator's change stays. */
function save() {
  const body = {
    mail: mail.value === saved.value?.mail ? undefined : mail.value,
    idle_minutes: idle.value === saved.value?.idle ? undefined : Number(idle.value),
    lifetime_minutes: lifetime.value === saved.value?.lifetime ? undefined : Number(lifetime.value),
  }
  return api.patch('/v1/sessions/settings', { body })
}
</script>

<template>
  <FormDialog :title="t('settings')" :ok-text="common('save')" :submit="save" :unsent="unsent" :incomplete="!saved">
    <LoadState :of="settings">
      <div class="stack">
        <a-checkbox v-model:checked="mail" :disabled="!settings.data?.can_send_mail">
          {{ t(settings.data?.can_send_mail ? 'mail' : 'noMail') }}
        </a-checkbox>
        <TextRow v-model="idle" name="idle_minutes" :label="t('idle')" type="number" min="5" required />
        <TextRow v-model="lifetime" name="lifetime_minutes" :label="t('lifetime')" type="number" min="5" required />
      </div>
    </LoadState>
  </FormDialog>
</template>
