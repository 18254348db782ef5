<script setup lang="ts">
import 'dayjs/locale/zh-cn'

import english from 'ant-design-vue/es/locale/en_GB'
import chinese from 'ant-design-vue/es/locale/zh_CN'
import dayjs from 'dayjs'
import { defineAsyncComponent, watchEffect } from 'vue'

import { signInNeeded } from '@/api/transport'
import { t } from '@/session/messages'
import { isRestored, me, sessionNumber } from '@/session/session'
import { language } from '@/shared/i18n'

import { common } from '@/shared/messages'
import AppFrame from './AppFrame.vue'

const SignInForm = defineAsyncComponent(() => import('@/session/SignInForm.vue'))
const SignInPage = defineAsyncComponent(() => import('@/session/SignInPage.vue'))

// Every text colour has a contrast of at least 4.5 on white.
const theme = {
  token: {
    colorPrimary: '#245bdb',
    colorInfo: '#245bdb',
    colorSuccess: '#1a7f37',
    colorSuccessBg: '#eaf8ee',
    colorSuccessBorder: '#b4e2c0',
    colorWarning: '#a35200',
    colorWarningBg: '#fff6e8',
    colorWarningBorder: '#f5d9a8',
    colorError: '#cf222e',
    colorText: '#1f2329',
    colorTextSecondary: '#5f6670',
    colorTextTertiary: '#5f6670',
    colorTextPlaceholder: '#6e7580',
    borderRadius: 6,
    fontFamily:
      '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Arial, Punctuation, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif',
  },
}

watchEffect(() => {
  document.documentElement.lang = language.value === 'zh' ? 'zh-CN' : 'en'
  dayjs.locale(language.value === 'zh' ? 'zh-cn' : 'en')
})
</script>

<template>
  <a-config-provider
    :theme="theme"
    :locale="language === 'zh' ? chinese : english"
    :auto-insert-space-in-button="false"
  >
    <a-app>
      <template v-if="me">
        <AppFrame :key="sessionNumber" />
        <!-- The page stays underneath, so that unsaved work outlives the session. -->
        <a-modal
          v-if="signInNeeded"
          open
          :title="t(`needed.${signInNeeded}`)"
          :closable="signInNeeded === 'recent'"
          :mask-closable="false"
          :footer="null"
          :width="400"
          :z-index="1100"
          @cancel="signInNeeded === 'recent' && (signInNeeded = undefined)"
        >
          <p class="muted">{{ t('neededHelp') }}</p>
          <SignInForm :fresh="signInNeeded === 'recent'" />
        </a-modal>
      </template>
      <SignInPage v-else-if="isRestored" />
      <main v-else role="status" style="padding: 30vh 0; text-align: center"><a-spin /> {{ common('loading') }}</main>
    </a-app>
  </a-config-provider>
</template>
