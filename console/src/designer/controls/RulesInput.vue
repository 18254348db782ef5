<script setup lang="ts">
import type { Strategy } from '@/graph/rules'

import { fieldOptions } from '../fields'
import { useStudio } from '../studio'
import ListInput from './ListInput.vue'
import { t } from './messages'
import RuleInput from './RuleInput.vue'

defineProps<{ strategies?: Strategy[] }>()
const rules = defineModel<string[]>()
const { fields } = useStudio()
</script>

<template>
  <ListInput
    v-slot="{ item, set }"
    ordered
    :items="rules ?? []"
    :blank="() => 'user:'"
    :add-label="t('addRule')"
    @change="rules = $event"
  >
    <RuleInput
      :model-value="item"
      :strategies="strategies"
      :fields="fieldOptions(fields)"
      @update:model-value="set($event ?? '')"
    />
  </ListInput>
</template>
