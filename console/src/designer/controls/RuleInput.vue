<script setup lang="ts">
/** One assignee rule. */
import { computed, ref } from 'vue'

import type { Exact } from '@/api/json'
import { t as graphText } from '@/graph/messages'
import { blankRule, FORMS, readRule, STRATEGIES, writeRule, type Rule, type Strategy } from '@/graph/rules'
import tables from '@/graph/tables.json'
import DirectorySelect from '@/shared/DirectorySelect.vue'
import ExactInput from '@/shared/ExactInput.vue'

import { useCatalog } from '../studio'
import { AUTHORITY_EXAMPLE, PEOPLE_EXAMPLE } from './examples'
import ExpressionInput from './ExpressionInput.vue'
import { t } from './messages'
import NameSelect from './NameSelect.vue'

const props = defineProps<{ id?: string; strategies?: Strategy[]; fields?: { value: string; label: string }[] }>()
const text = defineModel<string>()

const catalog = useCatalog()
const rule = computed(() => readRule(text.value ?? ''))
const form = computed(() => rule.value && FORMS[rule.value.strategy])
const options = computed(() =>
  (props.strategies ?? STRATEGIES).map((value) => ({
    value,
    label: graphText(`rule.${value}`),
  })),
)

const change = (changes: Partial<Rule>) => rule.value && (text.value = writeRule({ ...rule.value, ...changes }))

// An emptied box means the first level, and stays empty while the next number is typed.
const emptied = ref(false)
const levelIsBlank = computed(() => emptied.value && rule.value?.level === 1)

function setLevel(level: Exact | undefined) {
  emptied.value = level === undefined
  change({ level: Number(level ?? 1) })
}

function setStrategy(value: unknown) {
  const strategy = value as Strategy
  if (rule.value && FORMS[strategy].ids === form.value?.ids) change({ strategy })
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
    <template v-if="rule && form">
      <a-select
        v-if="form.ids === 'field'"
        mode="tags"
        :value="rule.ids"
        :options="fields"
        :aria-label="t('field')"
        :placeholder="t('field')"
        @change="change({ ids: $event as string[] })"
      />
      <NameSelect
        v-else-if="form.ids === 'table'"
        :model-value="rule.ids[0]"
        :options="catalog?.tables() ?? []"
        :aria-label="graphText('rule.table')"
        @update:model-value="change({ ids: $event ? [$event] : [] })"
      />
      <DirectorySelect
        v-else-if="form.ids"
        open-ended
        :kind="form.ids"
        :model-value="rule.ids"
        :aria-label="t('who')"
        @update:model-value="change({ ids: $event })"
      />
      <label v-if="form.level !== 'never'" class="row" style="white-space: nowrap">
        {{ t(form.chain ? 'level.upTo' : 'level.one') }}
        <ExactInput
          whole
          :model-value="levelIsBlank ? undefined : rule.level"
          placeholder="1"
          :min="1"
          :max="tables.highestLevel"
          style="flex: none; width: 72px"
          @update:model-value="setLevel"
        />
        <span class="muted ellipsis" style="font-size: 12px">{{
          t(rule.strategy.includes('manager') ? 'managerLevelHelp' : 'levelHelp')
        }}</span>
      </label>
      <ExpressionInput
        v-if="form.formula"
        :model-value="rule.expression"
        :label="t('expression')"
        :placeholder="form.inTurn ? AUTHORITY_EXAMPLE : PEOPLE_EXAMPLE"
        @update:model-value="change({ expression: $event })"
      />
    </template>
  </div>
</template>
