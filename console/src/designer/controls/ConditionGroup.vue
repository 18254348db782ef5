<script setup lang="ts">
import { isGroup, type Clause, type Group } from '@/graph/conditions'

import ComparisonRow from './ComparisonRow.vue'
import ListInput from './ListInput.vue'
import { t } from './messages'

const JOINS = ['and', 'or', 'not-and', 'not-or'] as const

defineProps<{ nested?: boolean }>()
const group = defineModel<Group>({ required: true })

const blank = (): Clause => ({ field: '', op: '==', value: undefined })

function setJoin(choice: unknown) {
  const text = String(choice)
  group.value = { ...group.value, negated: text.startsWith('not'), join: text.endsWith('or') ? 'or' : 'and' }
}

function addGroup() {
  const inner: Group = { join: group.value.join === 'and' ? 'or' : 'and', negated: false, parts: [blank(), blank()] }
  group.value = { ...group.value, parts: [...group.value.parts, inner] }
}

function setParts(parts: Clause[] = []) {
  group.value = { ...group.value, parts: parts.filter((part) => !isGroup(part) || part.parts.length) }
}
</script>

<template>
  <div class="stack" :class="{ nested }" style="gap: 8px">
    <a-select
      v-if="group.parts.length > 1 || group.negated"
      :value="`${group.negated ? 'not-' : ''}${group.join}`"
      :options="JOINS.map((value) => ({ value, label: t(`join.${value}`) }))"
      :aria-label="t('join')"
      @change="setJoin"
    />
    <ListInput
      v-slot="{ item, set }"
      :items="group.parts"
      :blank="blank"
      :add-label="t('addCondition')"
      @change="setParts"
    >
      <ConditionGroup v-if="isGroup(item)" nested :model-value="item" @update:model-value="set" />
      <ComparisonRow v-else :model-value="item" @update:model-value="set" />
    </ListInput>
    <a-button v-if="!nested && group.parts.length" type="link" size="small" @click="addGroup">
      {{ t('addGroup') }}
    </a-button>
  </div>
</template>

<style scoped>
.nested :deep(.item) {
  padding: 0 0 0 8px;
  border-left: 2px solid #c9ced6;
  border-radius: 0;
}
</style>
