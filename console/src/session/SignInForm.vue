<script setup lang="ts">
/** Every way to sign in that the installation offers. With `fresh`, an identity provider asks again. */
import { computed, ref } from 'vue'
import { api } from '@/api/client'
import { describeError } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import TextRow from '@/shared/TextRow.vue'
import DemoUsers from '@/shell/DemoUsers.vue'
import { t } from './messages'
import { leaveFor } from './provider'
import { demoUsers, me, signedIn, signInFailure, signInWithToken } from './session'

defineProps<{ fresh?: boolean }>()
const namespace = new URLSearchParams(location.search).get('namespace') ?? undefined
const ways = useLoad(async () => {
  const [{ issuers }, { mail }] = await Promise.all([
    api.get('/v1/sign-in'),
    api.get('/v1/sessions/options', { query: { namespace } }),
  ])
  // An issuer with no client id only vouches for tokens that programs bring.
  return { mail, issuers: issuers.filter((each) => each.client_id).map((each) => each.issuer) }
})
const [token, email, code] = [ref(''), ref(me.value?.user?.email ?? ''), ref('')]
const [busy, isSent, wantsToken] = [ref(''), ref(false), ref(false)]
const onlyTokens = computed(() => !ways.loading && !ways.data?.mail && !ways.data?.issuers.length)

async function attempt(way: string, work: () => Promise<unknown>) {
  if (busy.value) return
  busy.value = way
  signInFailure.value = await work().then(
    () => undefined,
    (error: unknown) => error,
  )
  busy.value = ''
}
async function sendCode() {
  await api.post('/v1/sessions/mail', { body: { email: email.value.trim(), namespace } })
  code.value = ''
  isSent.value = true
}
async function confirmCode() {
  await api.post('/v1/sessions/mail/confirm', { body: { email: email.value.trim(), code: code.value, namespace } })
  await signedIn()
}
</script>

<template>
  <div class="stack">
    <a-alert v-if="signInFailure || ways.error" type="error" :message="describeError(signInFailure ?? ways.error)" />
    <template v-for="issuer in ways.data?.issuers" :key="issuer">
      <a-button
        type="primary"
        :loading="busy === issuer"
        @click="attempt(issuer, () => leaveFor(issuer, Boolean(fresh)))"
      >
        {{ t('signInWith', { host: issuer.split('/')[2] }) }}
      </a-button>
      <a-button v-if="!fresh" type="link" @click="attempt(issuer, () => leaveFor(issuer, true))">{{
        t('otherAccount')
      }}</a-button>
    </template>
    <form v-if="ways.data?.mail && !isSent" class="stack" @submit.prevent="attempt('mail', sendCode)">
      <TextRow v-model="email" :label="t('email')" inputmode="email" autocomplete="email" required />
      <a-button html-type="submit" :type="ways.data.issuers.length ? 'default' : 'primary'" :loading="busy === 'mail'">
        {{ t('sendCode') }}
      </a-button>
    </form>
    <form v-else-if="isSent" class="stack" @submit.prevent="attempt('mail', confirmCode)">
      <TextRow
        v-model="code"
        :label="t('code')"
        :help="t('codeHelp', { email })"
        inputmode="numeric"
        autocomplete="one-time-code"
        required
      />
      <a-button html-type="submit" type="primary" :loading="busy === 'mail'">{{ t('signIn') }}</a-button>
      <a-button type="link" @click="isSent = false">{{ t('changeEmail') }}</a-button>
    </form>
    <form
      v-if="wantsToken || onlyTokens"
      class="stack"
      @submit.prevent="attempt('token', () => signInWithToken(token.trim()))"
    >
      <TextRow
        v-model="token"
        :label="t('token')"
        :help="t('tokenHelp')"
        type="password"
        autocomplete="off"
        required
        pattern="\s*[!-~]+\s*"
      />
      <a-button html-type="submit" :type="onlyTokens ? 'primary' : 'default'" :loading="busy === 'token'">{{
        t('signIn')
      }}</a-button>
    </form>
    <a-button v-else-if="!isSent && !ways.loading" type="link" @click="wantsToken = true">{{ t('useToken') }}</a-button>
    <DemoUsers v-if="demoUsers.length" @choose="attempt('demo', () => signInWithToken($event))" />
  </div>
</template>
