<script setup lang="ts">
import { ArrowLeftOutlined } from '@ant-design/icons-vue'
import { useTitle } from '@vueuse/core'
import { useRouter } from 'vue-router'

import { common } from './messages'
import { goBackTo } from './navigation'

const props = defineProps<{ title: string; subtitle?: string; back?: string }>()
const router = useRouter()
useTitle(() => `${props.title} · Signoff`, { restoreOnUnmount: false })
</script>

<template>
  <div class="page">
    <header>
      <div class="row wrap">
        <div class="heading row">
          <a
            v-if="back"
            :href="`#${back}`"
            :aria-label="common('back')"
            class="back"
            @click.exact.prevent="goBackTo(router, back)"
          >
            <ArrowLeftOutlined aria-hidden="true" />
          </a>
          <h1>{{ title }}</h1>
          <slot name="tags" />
        </div>
        <div class="actions row wrap"><slot name="actions" /></div>
      </div>
      <p v-if="subtitle" class="muted">{{ subtitle }}</p>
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
header {
  margin-bottom: 16px;
}
.heading {
  min-width: 0;
  margin-right: auto;
}
.actions:not(:has(*)) {
  display: none;
}
h1 {
  margin: 0;
  font-size: 20px;
  font-weight: 600;
  line-height: 32px;
  overflow-wrap: anywhere;
}
p {
  margin: 4px 0 0;
  overflow-wrap: anywhere;
}
.back {
  padding: 4px 6px 4px 0;
  color: var(--text);
}
@media (max-width: 767px) {
  .page {
    padding: 16px 12px 80px;
  }
  h1 {
    font-size: 18px;
  }
}
</style>
