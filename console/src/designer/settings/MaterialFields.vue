<script setup lang="ts">
/** `settings.material_fields`: left out for every field, a list of fields, or an empty list for none. */
import { computed, ref, watch } from 'vue'

import { listOf, textOf } from '@/api/json'
import FieldRow from '@/shared/FieldRow.vue'

import { fieldOptions } from '../fields'
import { useStudio } from '../studio'
import { t } from './messages'
import { useOptions } from './options'

const KEY = 'settings.material_fields'
const SCOPES = ['all', 'some', 'none'] as const
type Scope = (typeof SCOPES)[number]

const { fields } = useStudio()
const { get, put, set } = useOptions()
const listed = computed(() => listOf(get(KEY)).map(textOf))
const stated = computed<Scope>(() => (!get(KEY) ? 'all' : listed.value.length ? 'some' : 'none'))

// Until a field is picked, "some" stores nothing, so that an unfinished list never switches the control off.
const scope = ref(stated.value)
watch(stated, (now) => (now !== 'all' || scope.value !== 'some') && (scope.value = now))

let lastListed: string[] = []
function choose(choice: unknown) {
  if (listed.value.length) lastListed = listed.value
  scope.value = choice as Scope
  if (choice === 'none') put(KEY, [])
  else set(KEY, choice === 'some' ? lastListed : undefined)
}
</script>

<template>
  <FieldRow v-slot="{ id }" :label="t('material_fields')" :help="t(`material_fields.${stated}.help`)">
    <a-select
      :id="id"
      :value="scope"
      :options="SCOPES.map((value) => ({ value, label: t(`material_fields.${value}`) }))"
      @change="choose"
    />
    <a-select
      v-if="scope === 'some'"
      mode="tags"
      option-filter-prop="label"
      :value="listed"
      :options="fieldOptions(fields)"
      :aria-label="t('material_fields.list')"
      :placeholder="t('material_fields.list')"
      @change="set(KEY, $event)"
    />
  </FieldRow>
</template>
