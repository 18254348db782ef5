<script setup lang="ts">
/** Says that the boxes hold input from an earlier visit, and offers to discard it. */
import { t } from './inputMessages'
import type { Unsent } from './unsent'

defineProps<{ of: Unsent }>()
</script>

<template>
  <a-alert
    v-if="of.restored"
    :type="of.outdated ? 'warning' : 'info'"
    show-icon
    :message="t(of.outdated ? 'restoredOverNewer' : 'restored')"
  >
    <template #action>
      <a-button size="small" @click="of.discard()">{{ t('discard') }}</a-button>
    </template>
  </a-alert>
</template>
