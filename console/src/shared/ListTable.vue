<script setup lang="ts" generic="Row">
/** A table that becomes a stack of cards on a phone. A column's cells come from the slot of its name. */
import { common } from './messages'

defineProps<{ rows: Row[] | undefined; columns: Record<string, string>; rowKey: (row: Row) => string | number }>()
const slots = defineSlots<Record<string, (props: { row: Row }) => unknown>>()

const plain = (row: Row, name: string) => (row as Record<string, unknown>)[name] || '—'
</script>

<template>
  <table>
    <thead>
      <tr>
        <th v-for="(label, name) in columns" :key="name" scope="col">{{ label }}</th>
        <td v-if="slots.actions" />
      </tr>
    </thead>
    <tbody>
      <tr v-for="row in rows" :key="rowKey(row)">
        <td v-for="(label, name) in columns" :key="name" :data-label="label">
          <div>
            <slot :name="name" :row="row">{{ plain(row, name) }}</slot>
          </div>
        </td>
        <td v-if="slots.actions" class="actions" :data-label="common('more')">
          <div class="row"><slot name="actions" :row="row" /></div>
        </td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
table {
  width: 100%;
  border-collapse: collapse;
}
th,
td {
  padding: 10px 16px 10px 0;
  text-align: left;
  overflow-wrap: break-word;
}
td > div {
  max-width: 420px;
}
th {
  padding-top: 0;
  font-size: 13px;
  font-weight: 500;
  color: var(--muted);
  white-space: nowrap;
}
tbody tr {
  border-top: 1px solid var(--line);
}
td:first-child {
  font-weight: 500;
}
td :deep(.muted) {
  font-weight: 400;
}
.actions {
  width: 1%;
  padding-right: 0;
}
.actions > div {
  justify-content: flex-end;
}
@media (max-width: 767px) {
  table,
  tbody,
  tr {
    display: block;
  }
  thead {
    display: none;
  }
  tbody tr {
    padding: 10px 0;
  }
  tbody tr:first-child {
    padding-top: 0;
    border: 0;
  }
  td {
    display: grid;
    grid-template-columns: 96px minmax(0, 1fr);
    gap: 8px;
    padding: 2px 0;
    overflow-wrap: anywhere;
  }
  td:not(:first-child, .actions)::before {
    color: var(--muted);
    content: attr(data-label);
  }
  td:first-child,
  .actions {
    display: block;
    width: auto;
  }
  .actions > div {
    flex-wrap: wrap;
    justify-content: flex-start;
    margin-top: 4px;
  }
}
</style>
