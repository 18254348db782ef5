<script setup lang="ts">
/** A specification's `input_type` or `output_type`. */
import { computed, defineAsyncComponent, ref, watch } from 'vue'
import { objectOf, textOf, type JsonObject } from '@/api/json'
import { useStudio } from '../studio'
import { t } from './messages'
import NameSelect from './NameSelect.vue'

const FieldEditor = defineAsyncComponent(() => import('@/forms/FieldEditor.vue'))

const SOURCES = ['schema', 'form', 'collection', 'none'] as const
const KINDS = ['STRING', 'NUMBER', 'INTEGER', 'BOOLEAN', 'ARRAY'] as const

const props = defineProps<{ id?: string; withCollections?: boolean }>()
const type = defineModel<JsonObject>({ required: true })
const { catalog } = useStudio()

const stated = computed(
  () => KINDS.find((kind) => kind === type.value.kind) ?? SOURCES.find((key) => key in type.value) ?? 'none',
)
// "A stored form" is chosen before there is a name to store.
const source = ref<string>(stated.value)
watch(stated, (now) => {
  if (now !== 'none' || !['form', 'collection'].includes(source.value)) source.value = now
})
const editing = ref(false)
const schema = computed({
  get: () => objectOf(type.value.schema),
  set: (next) => (type.value = { ...type.value, schema: next }),
})

const options = computed(() => [
  ...SOURCES.filter((key) => key !== 'collection' || props.withCollections).map((value) => ({
    value,
    label: t(`source.${value}`),
  })),
  ...KINDS.map((value) => ({ value, label: t(`kind.${value}`) })),
])

function choose(choice: unknown) {
  source.value = String(choice)
  editing.value = choice === 'schema'
  const own = choice === 'schema' ? { schema: catalog.schemaOf(type.value) ?? { type: 'object', properties: {} } } : {}
  type.value = { kind: KINDS.find((kind) => kind === choice) ?? 'OBJECT', ...own }
}
</script>

<template>
  <div class="stack" style="gap: 8px">
    <a-select :id="id" :value="source" :options="options" :virtual="false" :list-height="320" @change="choose" />
    <NameSelect
      v-if="source === 'form' || source === 'collection'"
      :model-value="textOf(type[source])"
      :options="source === 'form' ? catalog.forms() : catalog.collections()"
      :aria-label="t(`source.${source}`)"
      @update:model-value="type = { kind: 'OBJECT', ...($event && { [source]: $event }) }"
    />
    <a-button v-if="source === 'schema'" :disabled="false" @click="editing = true">
      {{ t('editFields', { n: Object.keys(objectOf(schema.properties)).length }) }}
    </a-button>
    <a-modal v-model:open="editing" :title="t('fields')" :width="1040" destroy-on-close>
      <FieldEditor v-model="schema" />
      <template #footer>
        <a-button type="primary" :disabled="false" @click="editing = false">{{ t('done') }}</a-button>
      </template>
    </a-modal>
  </div>
</template>
