<script setup lang="ts">
/** Field names, or the given `choices`, each with an expression. */
import { computed, shallowRef, useTemplateRef, watch } from 'vue'

import type { Json, JsonObject } from '@/api/json'
import { conditionText } from '@/graph/conditions'
import { same } from '@/shared/merging'
import { common } from '@/shared/messages'
import { useValidity } from '@/shared/validity'

import type { Option } from '../catalog'
import ListInput from './ListInput.vue'
import { t } from './messages'
import NameSelect from './NameSelect.vue'

type Row = [string, Json | undefined]

const props = defineProps<{ choices?: Option[]; nameLabel?: string; addLabel?: string }>()
const mapping = defineModel<JsonObject>()
// The rows are kept apart from the object, which cannot hold a name twice: `cost` may be on its way to `cost_net`.
const rows = shallowRef<Row[]>(Object.entries(mapping.value ?? {}))
watch(mapping, (now = {}) => same(now, Object.fromEntries(rows.value)) || (rows.value = Object.entries(now)))

const names = computed(() => rows.value.map(([name]) => name))
const repeated = computed(() => names.value.find((name, index) => names.value.indexOf(name) < index))
const mistake = computed(() => (repeated.value === undefined ? '' : t('namedTwice', { name: repeated.value })))
const root = useTemplateRef('root')
useValidity(
  () => root.value?.querySelector('input'),
  () => mistake.value,
)

const unused = (name: string): string => (names.value.includes(name) ? unused(`${name}_`) : name)

const newName = () => props.choices?.find(({ value }) => !names.value.includes(value))?.value ?? unused('field')

function change(next: Row[] = []) {
  rows.value = next
  if (!mistake.value) mapping.value = next.length ? Object.fromEntries(next) : undefined
}
</script>

<template>
  <div ref="root">
    <ListInput
      v-slot="{ item: [name, formula], set }"
      :items="rows"
      :blank="(): Row => [newName(), '']"
      :add-label="addLabel ?? common('add')"
      @change="change"
    >
      <div class="row">
        <NameSelect
          v-if="choices"
          :model-value="name"
          :options="choices"
          :aria-label="nameLabel"
          @update:model-value="set([$event ?? '', formula])"
        />
        <a-input
          v-else
          :value="name"
          :status="name === repeated ? 'error' : undefined"
          :aria-label="t('field')"
          @update:value="set([$event, formula])"
        />
        =
        <a-input
          class="mono"
          :value="conditionText(formula)"
          :aria-label="t('expression')"
          :placeholder="t('expression')"
          @update:value="set([name, $event])"
        />
      </div>
    </ListInput>
    <div v-if="mistake" role="alert" style="font-size: 12px; color: var(--danger)">{{ mistake }}</div>
  </div>
</template>
