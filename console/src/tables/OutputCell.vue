<script setup lang="ts">
import { ref } from 'vue'
import { isExact, listOf, textOf, type Json } from '@/api/json'
import ListInput from '@/designer/controls/ListInput.vue'
import { t as controlText } from '@/designer/controls/messages'
import RuleInput from '@/designer/controls/RuleInput.vue'
import { FORMS, STRATEGIES } from '@/graph/rules'
import { describeRule } from '@/graph/summaries'
import ExactInput from '@/shared/ExactInput.vue'
import { common } from '@/shared/messages'
import OpenDialog from '@/shared/OpenDialog.vue'
import type { Output } from './content'
import { t } from './messages'

const ALLOWED = STRATEGIES.filter((strategy) => !FORMS[strategy].chosen && strategy !== 'table')

defineProps<{ type: Output['type']; label: string }>()
const value = defineModel<Json>({ type: null, default: null })
const rules = () => listOf(value.value).map(textOf)
const choosing = ref(false)
</script>

<template>
  <template v-if="type === 'people'">
    <button type="button" class="people" :title="label" @click="choosing = true">
      {{ rules().map(describeRule).join(' → ') || t('nobody') }}
    </button>
    <OpenDialog v-if="choosing" :title="label" @close="choosing = false">
      <div class="stack">
        <ListInput
          v-slot="{ item, set }"
          ordered
          :items="rules()"
          :blank="() => 'user:'"
          :add-label="controlText('addRule')"
          @change="value = $event ?? []"
        >
          <RuleInput :model-value="item" :strategies="ALLOWED" @update:model-value="set($event ?? '')" />
        </ListInput>
        <a-button type="primary" style="align-self: flex-end" @click="choosing = false">{{ t('done') }}</a-button>
      </div>
    </OpenDialog>
  </template>
  <ExactInput
    v-else-if="type === 'number' || type === 'integer'"
    :model-value="isExact(value) ? value : undefined"
    :whole="type === 'integer'"
    :aria-label="label"
    @update:model-value="value = $event ?? null"
  />
  <a-select
    v-else-if="type === 'boolean'"
    style="width: 100%"
    :value="typeof value === 'boolean' ? String(value) : undefined"
    :options="[true, false].map((each) => ({ value: String(each), label: common(each ? 'yes' : 'no') }))"
    :aria-label="label"
    @change="value = $event === 'true'"
  />
  <a-input
    v-else
    :type="type === 'date' ? 'date' : 'text'"
    :value="textOf(value)"
    :aria-label="label"
    @update:value="value = $event"
  />
</template>

<style scoped>
.people {
  width: 100%;
  min-width: 220px;
  padding: 4px 11px;
  text-align: left;
  cursor: pointer;
  background: #fff;
  border: 1px solid #d9d9d9;
  border-radius: 6px;
}
.people:disabled {
  color: inherit;
  cursor: default;
}
</style>
