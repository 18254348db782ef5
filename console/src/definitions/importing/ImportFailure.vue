<script setup lang="ts">
import { describeError } from '@/shared/feedback'

defineProps<{ error: unknown }>()
</script>

<template>
  <a-alert v-if="error" type="error" show-icon :message="describeError(error)" />
</template>
