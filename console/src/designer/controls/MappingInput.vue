<script setup lang="ts">
/** Field names, each with an expression. */
import { computed } from 'vue'

import type { Json, JsonObject } from '@/api/json'
import { conditionText } from '@/graph/conditions'
import { common } from '@/shared/messages'

import ListInput from './ListInput.vue'
import { t } from './messages'

type Row = [string, Json | undefined]

const mapping = defineModel<JsonObject>()
const rows = computed<Row[]>(() => Object.entries(mapping.value ?? {}))

function unused(name: string): string {
  return Object.hasOwn(mapping.value ?? {}, name) ? unused(`${name}_`) : name
}
</script>

<template>
  <ListInput
    v-slot="{ item: [name, formula], set }"
    :items="rows"
    :blank="(): Row => [unused('field'), '']"
    :add-label="common('add')"
    @change="mapping = $event && Object.fromEntries($event)"
  >
    <div class="row">
      <a-input :value="name" :aria-label="t('field')" @update:value="set([unused($event), formula])" />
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
</template>
