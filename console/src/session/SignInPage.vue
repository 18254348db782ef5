<script setup lang="ts">
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { useLoad } from '@/shared/loading'
import icon from '@/shell/icon.svg'
import LanguageSwitch from '@/shell/LanguageSwitch.vue'
import FirstAccount from './FirstAccount.vue'
import { t } from './messages'
import { adopt, changesElsewhere, cookieHolder } from './session'
import SignInForm from './SignInForm.vue'

const route = useRoute()
const setupCode = computed(() => route.path === '/setup' && String(route.query.code ?? ''))
const holder = useLoad(cookieHolder, changesElsewhere)
</script>

<template>
  <main>
    <div class="card stack">
      <div class="row">
        <img :src="icon" alt="" width="32" height="32" />
        <h1 class="grow">{{ t(setupCode ? 'welcome' : 'signInTitle') }}</h1>
        <LanguageSwitch />
      </div>
      <a-button v-if="holder.data" type="primary" @click="adopt(holder.data)">
        {{ t('continueAs', { name: holder.data.user?.name ?? t('token') }) }}
      </a-button>
      <FirstAccount v-if="setupCode" :code="setupCode" />
      <SignInForm v-else />
    </div>
  </main>
</template>

<style scoped>
main {
  max-width: 440px;
  margin: 0 auto;
  padding: 12vh 12px 24px;
}
.card {
  gap: 20px;
  padding: 24px;
}
h1 {
  margin: 0;
  font-size: 18px;
  font-weight: 600;
}
</style>
