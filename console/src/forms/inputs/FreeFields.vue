<script setup lang="ts">
/** Fields that people name themselves. The `declared` ones belong to the form, and are left as they are. */
import { DeleteOutlined, PlusOutlined } from '@ant-design/icons-vue'
import { ref, useId, watch, type Ref } from 'vue'

import type { Json, JsonObject } from '@/api/json'
import FieldRow from '@/shared/FieldRow.vue'
import IconButton from '@/shared/IconButton.vue'
import { same } from '@/shared/merging'

import { t } from '../messages'
import AnyInput from './AnyInput.vue'

interface Row {
  key: number
  name: string
  value?: Json
}

const props = defineProps<{ declared: string[] }>()
const data = defineModel<JsonObject>({ required: true })

const id = useId()
const rows = ref([]) as Ref<Row[]>
let keys = 0

const entries = (declared: boolean) =>
  Object.entries(data.value).filter(([n]) => props.declared.includes(n) === declared)
const clashes = (row: Row) =>
  props.declared.includes(row.name.trim()) || rows.value.find((first) => first.name.trim() === row.name.trim()) !== row

function typed(): JsonObject {
  const filled = rows.value.filter((row) => row.name.trim() && row.value !== undefined && !clashes(row))
  return Object.fromEntries(filled.map((row) => [row.name.trim(), row.value]))
}

function show() {
  if (same(typed(), Object.fromEntries(entries(false)))) return
  rows.value = entries(false).map(([name, value]) => ({ key: keys++, name, value }))
}

function keep() {
  for (const row of rows.value) {
    const box = document.getElementById(`${id}-${row.key}`) as HTMLInputElement | null
    box?.setCustomValidity(row.name.trim() && clashes(row) ? t('nameTaken') : '')
  }
  if (!same(typed(), Object.fromEntries(entries(false))))
    data.value = { ...Object.fromEntries(entries(true)), ...typed() }
}

watch(data, show, { immediate: true })
watch(rows, keep, { deep: true, flush: 'post' })
</script>

<template>
  <div class="stack">
    <div v-for="(row, index) in rows" :key="row.key" class="free">
      <div class="name">
        <label :for="`${id}-${row.key}`">{{ t('fieldName') }}</label>
        <a-input :id="`${id}-${row.key}`" v-model:value="row.name" :required="row.value !== undefined" />
      </div>
      <FieldRow v-slot="{ id: valueId }" :label="t('value')" class="value">
        <AnyInput :id="valueId" v-model="row.value" />
      </FieldRow>
      <IconButton :icon="DeleteOutlined" :label="t('removeRow', { n: index + 1 })" @click="rows.splice(index, 1)" />
    </div>
    <a-button type="dashed" @click="rows.push({ key: keys++, name: '' })">
      <template #icon><PlusOutlined aria-hidden="true" /></template>{{ t('addField') }}
    </a-button>
  </div>
</template>

<style scoped>
.free {
  display: flex;
  flex-wrap: wrap;
  gap: 8px;
  align-items: flex-end;
}
.name {
  display: grid;
  flex: 1 1 120px;
  gap: 4px;
  align-self: flex-start;
  font-weight: 500;
}
.value {
  flex: 3 1 240px;
}
</style>
