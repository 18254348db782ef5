<script setup lang="ts">
/** What identifies a request, and its evidence. */
import { computed } from 'vue'
import type { Schemas } from '@/api/client'
import type { Json, JsonObject } from '@/api/json'
import DataView from '@/forms/DataView.vue'
import { formatTime } from '@/shared/format'
import SectionCard from '@/shared/SectionCard.vue'
import { t as desk } from '../messages'
import EvidenceButtons from './EvidenceButtons.vue'
import { t } from './messages'

const props = defineProps<{ request: Schemas['Instance']; schema: JsonObject }>()

const facts = computed(() => {
  const { id, definition, version, business_key, ended_at } = props.request
  const all = {
    [t('id')]: id,
    [desk('process')]: definition,
    [t('version')]: version,
    [desk('businessKey')]: business_key,
    [t('ended')]: formatTime(ended_at),
  }
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value))
})
</script>

<template>
  <SectionCard :title="t('record')">
    <DataView :data="facts" style="gap: 4px; font-size: 13px" />
    <details v-if="request.output !== null">
      <summary class="muted" style="margin-bottom: 4px">{{ t('output') }}</summary>
      <DataView :data="request.output as Json" :schema="schema" />
    </details>
    <div class="row wrap"><EvidenceButtons :id="request.id" /></div>
  </SectionCard>
</template>
