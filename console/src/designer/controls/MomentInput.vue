<script setup lang="ts">
/** An ISO 8601 time, with an offset or in the process's own zone, or an expression that gives one. */
import dayjs from 'dayjs'
import { computed, ref } from 'vue'

import ExpressionInput from './ExpressionInput.vue'
import { t } from './messages'

defineProps<{ id?: string }>()
const moment = defineModel<string>()

const isFormula = ref(/^\D/.test(moment.value ?? ''))

const parts = computed(() => /^(.*?)(Z|(?<=:\d\d(?:\.\d+)?)[+-]\d\d:?\d\d)?$/.exec(moment.value ?? '') ?? [])
const local = computed(() => parts.value[1]?.replace(/^(\d{4}-\d\d-\d\d)$/, '$1T00:00') ?? '')
const offset = computed(() => (moment.value ? (parts.value[2] ?? '') : dayjs().format('Z')))
const offsets = computed(() =>
  [...new Set(['', dayjs(local.value || undefined).format('Z'), 'Z', offset.value])].map((value) => ({
    value,
    label: value ? `UTC${value.replace('Z', '')}` : t('ownZone'),
  })),
)

function setLocal(text: string) {
  moment.value = text ? text + (moment.value ? offset.value : dayjs(text).format('Z')) : undefined
}
</script>

<template>
  <div class="stack" style="gap: 8px">
    <ExpressionInput v-if="isFormula" v-model="moment" :label="t('fromData')" placeholder="starts_at" />
    <a-input v-else :id="id" type="datetime-local" :value="local" @update:value="setLocal" />
    <a-select
      v-if="moment && !isFormula"
      :value="offset"
      :options="offsets"
      :aria-label="t('offset')"
      @change="moment = local + $event"
    />
    <a-checkbox v-model:checked="isFormula" @change="moment = undefined">{{ t('fromData') }}</a-checkbox>
  </div>
</template>
