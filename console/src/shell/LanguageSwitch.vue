<script setup lang="ts">
import { language } from '@/shared/i18n'

import { t } from './messages'
</script>

<template>
  <a-button type="text" @click="language = language === 'zh' ? 'en' : 'zh'">{{ t('otherLanguage') }}</a-button>
</template>
