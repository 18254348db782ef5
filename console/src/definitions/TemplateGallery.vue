<script setup lang="ts">
/** The processes that come with Signoff. */
import { api, type Schemas } from '@/api/client'
import { describeRule } from '@/graph/summaries'
import { language } from '@/shared/i18n'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import { t } from './messages'

const chosen = defineModel<Schemas['Template']>()
const templates = useLoad(() => api.get('/v1/templates', { query: { language: language.value } }), language)
</script>

<template>
  <LoadState :of="templates">
    <div class="gallery" role="group" :aria-label="t('templates')">
      <button
        v-for="each in templates.data?.items"
        :key="each.name"
        type="button"
        :aria-pressed="each.name === chosen?.name"
        @click="chosen = each.name === chosen?.name ? undefined : each"
      >
        <strong>{{ each.title }}</strong>
        <span class="muted">{{ each.description }}</span>
      </button>
    </div>
    <span v-if="chosen?.rules.length" class="muted">
      {{ t('templateNeeds', { rules: chosen.rules.map(describeRule).join(common('separator')) }) }}
    </span>
  </LoadState>
</template>

<style scoped>
.gallery {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(190px, 1fr));
  gap: 8px;
}
button {
  display: flex;
  flex-direction: column;
  gap: 2px;
  padding: 10px 12px;
  font: inherit;
  color: inherit;
  text-align: start;
  cursor: pointer;
  background: none;
  border: 1px solid var(--line);
  border-radius: 6px;
}
button span {
  font-size: 12px;
}
button[aria-pressed='true'] {
  outline: 2px solid var(--primary);
  outline-offset: -1px;
}
</style>
