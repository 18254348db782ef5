<script setup lang="ts">
/** Data to read, labelled by its schema where there is one. `only` narrows an object to some of its fields. */
import { computed } from 'vue'
import { isExact, isObject, objectOf, type Json, type JsonObject } from '@/api/json'
import FileChip from '@/files/FileChip.vue'
import { displayed } from './display'
import { fieldsWith, flattened, kindOf } from './schema'

const props = defineProps<{ data: Json | undefined; schema?: JsonObject | null; only?: string[] }>()

const flat = computed(() => flattened(props.schema ?? {}))
const fields = computed(() => {
  const data = objectOf(props.data)
  return fieldsWith(flat.value, data).filter(({ name }) => name in data && (props.only?.includes(name) ?? true))
})
const rows = computed(() => (Array.isArray(props.data) && props.data.every(isObject) ? props.data : []))
const columns = computed(() => fieldsWith(objectOf(flat.value.items), Object.assign({}, ...rows.value)))
const holdsFiles = (schema: JsonObject) => kindOf(schema).startsWith('attachment')
const files = computed(() => (holdsFiles(flat.value) ? [props.data].flat().filter((id) => typeof id === 'string') : []))
const isFigure = (name: string) => rows.value.some((row) => isExact(row[name]))
</script>

<template>
  <dl v-if="isObject(data) && Object.keys(data).length" class="data">
    <div v-for="field in fields" :key="field.name" :class="{ wide: [data[field.name]].flat().some(isObject) }">
      <dt class="muted">{{ field.title }}</dt>
      <dd><DataView :data="data[field.name]" :schema="field.schema" /></dd>
    </div>
  </dl>
  <div v-else-if="rows.length" class="scroll" tabindex="0">
    <table>
      <thead>
        <tr>
          <th v-for="column in columns" :key="column.name" :class="{ figure: isFigure(column.name) }">
            {{ column.title }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, index) in rows" :key="index">
          <td v-for="column in columns" :key="column.name" :class="{ figure: isFigure(column.name) }">
            <DataView v-if="holdsFiles(column.schema)" :data="row[column.name]" :schema="column.schema" />
            <template v-else>{{ displayed(row[column.name], column.schema) }}</template>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
  <div v-else-if="files.length" class="files"><FileChip v-for="id in files" :id="id" :key="id" /></div>
  <span v-else class="text">{{ displayed(data, flat) }}</span>
</template>

<style scoped>
.data {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  margin: 0;
}
.data > div {
  display: grid;
  grid-template-columns: minmax(84px, 28%) minmax(0, 1fr);
  gap: 4px 16px;
}
.data > .wide {
  grid-template-columns: minmax(0, 1fr);
}
.wide > dd > .data {
  padding-left: 12px;
  border-left: 2px solid var(--line);
}
dt {
  font-weight: 400;
  overflow-wrap: anywhere;
}
dd {
  margin: 0;
}
.files {
  display: grid;
  gap: 4px;
  min-width: 160px;
}
.text {
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
.scroll {
  overflow-x: auto;
  border: 1px solid var(--line);
  border-radius: 8px;
}
table {
  width: 100%;
  border-collapse: collapse;
}
th,
td {
  padding: 6px 12px;
  text-align: left;
}
th {
  font-weight: 500;
  background: var(--ground);
}
td {
  border-top: 1px solid var(--line);
}
.figure {
  font-variant-numeric: tabular-nums;
  text-align: right;
}
</style>
