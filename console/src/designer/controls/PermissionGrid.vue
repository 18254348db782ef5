<script setup lang="ts">
import { computed } from 'vue'
import { patched, type JsonObject } from '@/api/json'
import { t as settingText } from '../settings/messages'
import { useStudio } from '../studio'
import { t } from './messages'
import NameSelect from './NameSelect.vue'

const props = defineProps<{ choices: string[] }>()
const permissions = defineModel<JsonObject>()
const { editable, fields, schema } = useStudio()

const columns = computed(() =>
  ['usual', ...props.choices].map((value) => ({ value, label: settingText.or(`fieldPermissions.${value}`, value) })),
)
const rows = computed(() => {
  const known = fields.value.filter((field) => !field.path.includes('.'))
  const others = Object.keys(permissions.value ?? {}).filter((path) => !known.some((field) => field.path === path))
  return [...known, ...others.map((path) => ({ path, title: path }))]
})

function set(path: string, access: string) {
  const next = patched(permissions.value ?? {}, { [path]: access === 'usual' ? undefined : access })
  permissions.value = Object.keys(next).length ? next : undefined
}
</script>

<template>
  <table v-if="rows.length">
    <thead>
      <tr>
        <td />
        <th v-for="column in columns" :key="column.value" scope="col">{{ column.label }}</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="row in rows" :key="row.path">
        <th scope="row">{{ row.title }}</th>
        <td v-for="column in columns" :key="column.value">
          <input
            type="radio"
            :disabled="!editable"
            :name="`access-${row.path}`"
            :checked="(permissions?.[row.path] ?? 'usual') === column.value"
            :aria-label="`${row.title}: ${column.label}`"
            @change="set(row.path, column.value)"
          />
        </td>
      </tr>
    </tbody>
  </table>
  <NameSelect
    v-if="!schema"
    model-value=""
    :options="[]"
    :placeholder="t('addField')"
    :aria-label="t('addField')"
    @update:model-value="$event && set($event, 'read')"
  />
</template>

<style scoped>
table {
  width: 100%;
  font-size: 12px;
  text-align: center;
}
tr {
  border-bottom: 1px solid var(--line);
}
th,
td {
  padding: 5px 2px;
  font-weight: 400;
}
thead th {
  color: var(--muted);
}
tbody th {
  width: 30%;
  text-align: left;
  overflow-wrap: anywhere;
}
td input {
  width: 16px;
  height: 16px;
  vertical-align: middle;
  accent-color: var(--primary);
}
</style>
