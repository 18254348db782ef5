<script setup lang="ts">
/** One assignee rule. */
import { computed } from 'vue'

import { t as graphText } from '@/graph/messages'
import { blankRule, FORMS, readRule, writeRule, type Rule, type Strategy } from '@/graph/rules'
import DirectorySelect from '@/shared/DirectorySelect.vue'

import ExpressionInput from './ExpressionInput.vue'
import { t } from './messages'

const props = defineProps<{ id?: string; strategies?: Strategy[]; fields?: { value: string; label: string }[] }>()
const text = defineModel<string>()

const rule = computed(() => readRule(text.value ?? ''))
const form = computed(() => (rule.value ? FORMS[rule.value.strategy] : {}))
const options = computed(() =>
  (props.strategies ?? (Object.keys(FORMS) as Strategy[])).map((value) => ({
    value,
    label: graphText(`rule.${value}`),
  })),
)

const change = (changes: Partial<Rule>) => rule.value && (text.value = writeRule({ ...rule.value, ...changes }))

function setStrategy(value: unknown) {
  const strategy = value as Strategy
  if (rule.value && FORMS[strategy].ids === form.value.ids) change({ strategy })
  else text.value = writeRule(blankRule(strategy))
}
</script>

<template>
  <div class="stack" style="gap: 6px">
    <a-select
      :id="id"
      :value="rule?.strategy ?? text"
      :options="options"
      :virtual="false"
      :list-height="340"
      :aria-label="id ? undefined : t('ruleKind')"
      @change="setStrategy"
    />
    <template v-if="rule">
      <a-select
        v-if="form.ids === 'field'"
        mode="tags"
        :value="rule.ids"
        :options="fields"
        :aria-label="t('field')"
        :placeholder="t('field')"
        @change="change({ ids: $event as string[] })"
      />
      <DirectorySelect
        v-else-if="form.ids"
        open-ended
        :kind="form.ids"
        :model-value="rule.ids"
        :aria-label="t('who')"
        @update:model-value="change({ ids: $event })"
      />
      <label v-if="form.level" class="row" style="white-space: nowrap">
        {{ t(form.level === 'required' || form.ids === 'field' ? 'level.upTo' : 'level.one') }}
        <a-input-number
          :value="rule.level"
          :min="1"
          :max="32"
          :precision="0"
          style="flex: none; width: 60px"
          @change="$event && change({ level: Number($event) })"
        />
        <span class="muted ellipsis" style="font-size: 12px">{{ t('levelHelp') }}</span>
      </label>
      <ExpressionInput
        v-if="rule.strategy === 'expr'"
        :model-value="rule.expression"
        :label="t('expression')"
        placeholder='amount > 100 ? "ann" : "bob"'
        @update:model-value="change({ expression: $event })"
      />
    </template>
  </div>
</template>
