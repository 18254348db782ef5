<script setup lang="ts">
/** Several sets of steps or fields. With `open-ended`, a name that is not among the options may be typed. */
import { listOf, textOf, type Json } from '@/api/json'

import type { Option } from '../catalog'
import ListInput from './ListInput.vue'

defineProps<{ sets: Json | undefined; options: Option[]; label: string; addLabel: string; openEnded?: boolean }>()
defineEmits<{ change: [sets: string[][] | undefined] }>()
</script>

<template>
  <ListInput
    v-slot="{ item, set }"
    :items="listOf(sets).map((each) => listOf(each).map(textOf))"
    :blank="(): string[] => []"
    :add-label="addLabel"
    @change="$emit('change', $event)"
  >
    <a-select
      :mode="openEnded ? 'tags' : 'multiple'"
      option-filter-prop="label"
      style="width: 100%"
      :value="item"
      :aria-label="label"
      :options="options"
      @change="set($event as string[])"
    />
  </ListInput>
</template>
