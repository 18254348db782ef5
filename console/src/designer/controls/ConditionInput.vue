<script setup lang="ts">
/** A condition, in a builder or as text. Either way it is stored as text. */
import { computed, ref, shallowRef, watch } from 'vue'

import type { Json } from '@/api/json'
import { conditionText, readCondition, writeCondition, type Group } from '@/graph/conditions'

import ConditionGroup from './ConditionGroup.vue'
import ExpressionInput from './ExpressionInput.vue'
import { t } from './messages'

const condition = defineModel<Json | undefined>({ type: null, default: undefined })
const text = computed(() => conditionText(condition.value))

// The builder keeps its own rows, since an unfinished one cannot be read back from text.
const group = shallowRef(readCondition(condition.value))
const view = ref(group.value ? 'builder' : 'text')
watch(text, (now) => {
  if (!group.value || writeCondition(group.value) !== now) group.value = readCondition(now)
  if (!group.value) view.value = 'text'
})

function build(next: Group) {
  group.value = next
  condition.value = writeCondition(next) || undefined
}
</script>

<template>
  <div class="stack" style="gap: 8px">
    <a-radio-group v-model:value="view" size="small" :disabled="false">
      <a-radio-button value="builder" :disabled="!group">{{ t('builder') }}</a-radio-button>
      <a-radio-button value="text">{{ t('text') }}</a-radio-button>
    </a-radio-group>
    <ConditionGroup v-if="view === 'builder' && group" :model-value="group" @update:model-value="build" />
    <template v-else>
      <ExpressionInput
        :model-value="text"
        :label="t('conditionText')"
        placeholder='amount > 5000 && (country == "DE" || urgent)'
        @update:model-value="condition = $event || undefined"
      />
      <span v-if="!group" class="muted" style="font-size: 12px">{{ t('beyondBuilder') }}</span>
    </template>
  </div>
</template>
