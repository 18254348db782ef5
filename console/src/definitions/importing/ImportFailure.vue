<script setup lang="ts">
import { computed } from 'vue'

import { ApiError } from '@/api/errors'
import { describeError } from '@/shared/feedback'

import { t } from './messages'

const props = defineProps<{ error: unknown }>()
const known = computed(() => (props.error instanceof ApiError ? t.or(props.error.code, '') : ''))
</script>

<template>
  <a-alert
    v-if="error"
    type="error"
    show-icon
    :message="known || describeError(error)"
    :description="known ? (error as ApiError).message : undefined"
  />
</template>
