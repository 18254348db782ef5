<script setup lang="ts">
import icon from './icon.svg'
import LanguageSwitch from './LanguageSwitch.vue'
import { t } from './messages'
import SignInForm from './SignInForm.vue'
</script>

<template>
  <main>
    <div class="card stack">
      <div class="row">
        <img :src="icon" alt="" width="32" height="32" />
        <h1 class="grow">{{ t('signInTitle') }}</h1>
        <LanguageSwitch />
      </div>
      <SignInForm />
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
