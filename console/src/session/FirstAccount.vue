<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api } from '@/api/client'
import { hasStatus } from '@/api/errors'
import { describeError } from '@/shared/feedback'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'
import { signedIn } from './session'

const props = defineProps<{ code: string }>()
const router = useRouter()
const [name, email, busy, refusal] = [ref(''), ref(''), ref(false), ref<unknown>()]

async function create() {
  if (busy.value) return
  busy.value = true
  try {
    await api.post('/v1/sessions/setup', {
      body: { code: props.code, name: name.value.trim(), email: email.value.trim() },
    })
    await signedIn()
    await router.replace('/setup')
  } catch (error) {
    refusal.value = error
  }
  busy.value = false
}
</script>

<template>
  <form class="stack" @submit.prevent="create">
    <span class="muted">{{ t('accountHelp') }}</span>
    <TextRow v-model="name" :label="t('yourName')" autocomplete="name" required />
    <TextRow v-model="email" :label="t('email')" type="email" autocomplete="email" required />
    <a-alert v-if="refusal" type="error" :message="describeError(refusal)" />
    <a-button v-if="hasStatus(refusal, 401)" type="primary" href="#/">{{ t('signIn') }}</a-button>
    <a-button v-else type="primary" html-type="submit" :loading="busy">{{ t('createAccount') }}</a-button>
  </form>
</template>
