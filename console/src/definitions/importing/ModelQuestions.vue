<script setup lang="ts">
/** What a model does not say. Nothing is answered until a person chooses. */
import { reactive, watchEffect } from 'vue'
import type { Schemas } from '@/api/client'
import RuleInput from '@/designer/controls/RuleInput.vue'
import { STRATEGIES } from '@/graph/rules'
import FieldRow from '@/shared/FieldRow.vue'
import { describe } from '@/wording/describe'
import { t } from './messages'

type Question = Schemas['ConversionQuestion']

const { questions } = defineProps<{ questions: Question[]; busy: boolean }>()
const emit = defineEmits<{ answer: [answers: Record<string, string>] }>()
const unsent = defineModel<boolean>('unsent')

const strategies = STRATEGIES.filter((strategy) => strategy !== 'expr')
const typed = reactive<Record<string, string | undefined>>({})
const optionsOf = ({ choices }: Question) =>
  choices.map((choice) => ({ value: choice.value, label: describe(choice).replace(/[.。]$/, '') }))

watchEffect(() => (unsent.value = questions.some(({ id, answer }) => (typed[id]?.trim() || null) !== answer)))

function send() {
  const given = questions.map(({ id }) => [id, typed[id]?.trim() ?? ''] as const)
  emit('answer', Object.fromEntries(given.filter(([, answer]) => answer)))
}
</script>

<template>
  <form class="stack" :aria-label="t('questions')" @submit.prevent="send">
    <h2 class="subheading">{{ t('questions') }}</h2>
    <FieldRow v-for="question in questions" :key="question.id" v-slot="{ id }" :label="question.title" group required>
      <span class="muted">{{ describe(question) }}</span>
      <a-radio-group
        v-if="question.choices.length"
        v-model:value="typed[question.id]"
        :name="id"
        :options="optionsOf(question)"
        style="display: grid; gap: 6px"
      />
      <RuleInput v-if="question.kind === 'rule'" v-model="typed[question.id]" :strategies="strategies" />
      <a-input
        v-else-if="question.kind === 'condition'"
        v-model:value="typed[question.id]"
        :aria-label="t('condition')"
        placeholder="amount > 1000"
      />
    </FieldRow>
    <div>
      <a-button :type="unsent ? 'primary' : 'default'" html-type="submit" :loading="busy">{{ t('answer') }}</a-button>
    </div>
  </form>
</template>
