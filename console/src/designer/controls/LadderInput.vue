<script setup lang="ts">
/** The rungs of `deadlines`. */
import { listOf, objectOf, patched, textOf, type Json, type JsonObject } from '@/api/json'
import { computed } from 'vue'
import FieldRow from '@/shared/FieldRow.vue'
import { fieldOptions } from '../fields'
import { t as settingText } from '../settings/messages'
import { useStudio } from '../studio'
import { t } from './messages'
import RuleInput from './RuleInput.vue'
import SpanInput from './SpanInput.vue'

const ACTIONS = ['remind', 'escalate', 'approve', 'reject'] as const

const stored = defineModel<Json>()
const { fields } = useStudio()
const rungs = computed(() => listOf(stored.value).map(objectOf))

const store = (next: JsonObject[]) => (stored.value = next.length ? next : undefined)
const change = (at: number, changes: Record<string, Json | undefined>) =>
  store(rungs.value.map((rung, index) => (index === at ? patched(rung, changes) : rung)))
</script>

<template>
  <div class="stack" style="gap: 8px">
    <fieldset v-for="(rung, at) in rungs" :key="`${at}/${rungs.length}`" class="stack">
      <legend>{{ t('rung', { n: at + 1 }) }}</legend>
      <FieldRow v-slot="{ id }" :label="t('rungAfter')">
        <SpanInput
          :id="id"
          :label="t('rungAfter')"
          :model-value="rung.after"
          @update:model-value="change(at, { after: $event })"
        />
      </FieldRow>
      <FieldRow v-slot="{ id }" :label="t('rungAction')">
        <a-select
          :id="id"
          :value="textOf(rung.action)"
          :options="ACTIONS.map((value) => ({ value, label: settingText(`timeoutAction.${value}`) }))"
          @change="change(at, { action: String($event), to: $event === 'escalate' ? 'starter-manager:2' : undefined })"
        />
      </FieldRow>
      <FieldRow v-if="rung.action === 'escalate'" v-slot="{ id }" :label="settingText('escalateTo')">
        <RuleInput
          :id="id"
          :model-value="textOf(rung.to)"
          :fields="fieldOptions(fields)"
          @update:model-value="change(at, { to: $event })"
        />
      </FieldRow>
      <a-button size="small" @click="store(rungs.filter((_, index) => index !== at))">{{ t('removeRung') }}</a-button>
    </fieldset>
    <a-button @click="store([...rungs, { after: `${rungs.length + 1} days`, action: 'remind' }])">
      {{ t('addRung') }}
    </a-button>
  </div>
</template>

<style scoped>
fieldset {
  gap: 8px;
  min-width: 0;
  padding: 8px 12px 12px;
  border: 1px solid var(--line);
  border-radius: 6px;
}
legend {
  float: none;
  width: auto;
  padding: 0 4px;
  margin: 0;
  font-size: 13px;
}
</style>
