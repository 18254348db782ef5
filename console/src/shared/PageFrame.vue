<script setup lang="ts">
import { ArrowLeftOutlined } from '@ant-design/icons-vue'
import { useTitle } from '@vueuse/core'

import { common } from './messages'

const props = defineProps<{ title: string; subtitle?: string; back?: string }>()
useTitle(() => `${props.title} · Signoff`, { restoreOnUnmount: false })
</script>

<template>
  <div class="page">
    <header class="head">
      <div class="heading">
        <div class="row">
          <router-link v-if="back" :to="back" :aria-label="common('back')" class="back">
            <ArrowLeftOutlined aria-hidden="true" />
          </router-link>
          <h1>{{ title }}</h1>
          <slot name="tags" />
        </div>
        <p v-if="subtitle" class="muted">{{ subtitle }}</p>
      </div>
      <div class="row wrap"><slot name="actions" /></div>
    </header>
    <slot />
  </div>
</template>

<style scoped>
.page {
  max-width: 1280px;
  margin: 0 auto;
  padding: 24px 28px 48px;
}
.head {
  display: flex;
  flex-wrap: wrap;
  gap: 12px;
  align-items: flex-start;
  justify-content: space-between;
  margin-bottom: 16px;
}
.heading {
  min-width: 0;
}
h1 {
  margin: 0;
  font-size: 20px;
  font-weight: 600;
  line-height: 32px;
  overflow-wrap: anywhere;
}
p {
  margin: 2px 0 0;
  overflow-wrap: anywhere;
}
.back {
  padding: 4px 6px 4px 0;
  color: var(--text);
}
@media (max-width: 767px) {
  .page {
    padding: 16px 12px 48px;
  }
}
</style>
