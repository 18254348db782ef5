<script setup lang="ts">
import { computed, ref } from 'vue'

import { api } from '@/api/client'
import { demoUsers, signIn, signInFailure } from '@/session/session'
import type { Issuer } from '@/session/oidc'
import { describeError } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'

import DemoUsers from './DemoUsers.vue'
import { t } from './messages'

const token = ref('')
const busy = ref(false)
const ways = useLoad(() => api.get('/v1/sign-in'))
// An issuer with no client id only vouches for tokens that programs bring.
const issuers = computed(() => ways.data?.issuers.filter((issuer) => issuer.client_id) ?? [])
const hostOf = (issuer: Issuer) => new URL(issuer.issuer).host

async function attempt(work: () => Promise<void>) {
  busy.value = true
  signInFailure.value = await work().catch((error: unknown) => error)
  busy.value = false
}
const withToken = (text: string) => attempt(() => signIn(text.trim()))
const withIssuer = (issuer: Issuer) => attempt(async () => (await import('@/session/oidc')).leaveFor(issuer))
</script>

<template>
  <div class="stack">
    <a-alert v-if="signInFailure || ways.error" type="error" :message="describeError(signInFailure ?? ways.error)" />
    <a-button v-for="issuer in issuers" :key="issuer.issuer" type="primary" @click="withIssuer(issuer)">
      {{ t('signInWith', { host: hostOf(issuer) }) }}
    </a-button>
    <form class="stack" @submit.prevent="withToken(token)">
      <label>
        {{ t('token') }}
        <a-input v-model:value="token" type="password" autocomplete="off" required pattern="\s*[!-~]+\s*" />
      </label>
      <span class="muted">{{ t('tokenHelp') }}</span>
      <a-button html-type="submit" :type="issuers.length ? 'default' : 'primary'" :loading="busy">
        {{ t('signIn') }}
      </a-button>
    </form>
    <DemoUsers v-if="demoUsers.length" @choose="withToken" />
  </div>
</template>
