<script setup lang="ts">
/** The loading, error and empty states around what `useLoad` or `usePages` gives. */
import { Empty } from 'ant-design-vue'
import { computed } from 'vue'

import { describeError } from './feedback'
import type { Loading } from './loading'
import { common } from './messages'

const props = defineProps<{
  of: Loading & { hasMore?: boolean; more?: () => Promise<void> }
  empty?: string
  /** Whether a filter is set. An empty list then says only that nothing matches it. */
  filtered?: boolean
}>()
const isEmpty = computed(() => Array.isArray(props.of.data) && !props.of.data.length && !props.of.hasMore)
</script>

<template>
  <a-alert
    v-if="of.error"
    type="error"
    show-icon
    class="failure"
    :message="common('failed')"
    :description="describeError(of.error)"
  >
    <template #action>
      <a-button size="small" @click="of.reload()">{{ common('retry') }}</a-button>
    </template>
  </a-alert>
  <div v-if="of.data === undefined && of.loading" role="status" :aria-label="common('loading')" class="waiting">
    <a-skeleton active :title="false" :paragraph="{ rows: 4 }" />
  </div>
  <a-empty v-else-if="isEmpty" :image="Empty.PRESENTED_IMAGE_SIMPLE">
    <template #description>
      <span class="muted">{{ filtered ? common('noMatch') : (empty ?? common('empty')) }}</span>
    </template>
    <slot name="empty" />
  </a-empty>
  <template v-else-if="of.data !== undefined">
    <slot />
    <div v-if="of.hasMore" class="more">
      <a-button :loading="of.loading" @click="of.more?.()">{{ common('loadMore') }}</a-button>
    </div>
  </template>
</template>

<style scoped>
.failure {
  margin-bottom: 12px;
}
.waiting {
  padding: 16px;
}
.more {
  margin-top: 16px;
  text-align: center;
}
</style>
