<script setup lang="ts">
/** The fields of one object: the form itself, a group, or a table's row. */
import { ArrowDownOutlined, ArrowUpOutlined, DeleteOutlined, PlusOutlined } from '@ant-design/icons-vue'
import { computed, ref, useTemplateRef } from 'vue'

import type { JsonObject } from '@/api/json'
import IconButton from '@/shared/IconButton.vue'
import { boxesAreValid } from '@/shared/validity'

import { t } from '../messages'
import { fieldsOf, type Field } from '../schema'
import { FIRST_PART, newField, templateOf, TEMPLATES, withFields, type Template } from './fields'
import FieldSettings from './FieldSettings.vue'
import { useNaming } from './naming'

/** `path` names the group or table that holds these fields. */
const { path = [] } = defineProps<{ path?: string[] }>()
const schema = defineModel<JsonObject>({ required: true })
const fields = computed({
  get: () => fieldsOf(schema.value),
  set: (next) => (schema.value = withFields(schema.value, next)),
})
const opened = ref<number>()
const adding = ref(false)

const naming = useNaming()
const root = useTemplateRef('root')

/** Closing a field would discard the text that one of its boxes cannot accept. */
function open(index: number | undefined): boolean {
  if (!boxesAreValid(root.value)) return false
  opened.value = index
  return true
}

function add(template: Template) {
  if (!open(fields.value.length)) return
  const field = newField(schema.value, template)
  fields.value = [...fields.value, field]
  naming.follow([...path, field.name], true)
  naming.follow([...path, field.name, FIRST_PART], true)
  adding.value = false
}

function move(from: number, to: number) {
  if (open(undefined)) fields.value = fields.value.with(from, fields.value[to]!).with(to, fields.value[from]!)
}

function remove(index: number) {
  if (opened.value !== index && !open(undefined)) return
  naming.follow([...path, fields.value[index]!.name], false)
  fields.value = fields.value.toSpliced(index, 1)
  opened.value = undefined
}

function replace(index: number, field: Field) {
  const before = fields.value[index]!.name
  fields.value = fields.value.with(index, field)
  if (field.name !== before) naming.renamed([...path, before], [...path, field.name])
}

// Without a field, a table or a group would be another type.
const isOnlyPart = computed(() => path.length > 0 && fields.value.length === 1)
</script>

<template>
  <div ref="root" class="fields">
    <div v-for="(field, index) in fields" :key="index" class="field" :class="{ opened: opened === index }">
      <div class="head">
        <button
          type="button"
          class="title grow ellipsis"
          :aria-expanded="opened === index"
          @click="open(opened === index ? undefined : index)"
        >
          <strong>{{ field.title }}</strong>
          <span v-if="field.required" style="color: var(--danger)" aria-hidden="true"> *</span>
          <span class="muted kind">{{ ` ${t(`kind.${templateOf(field.schema)}`)}` }}</span>
        </button>
        <IconButton
          :icon="ArrowUpOutlined"
          :label="t('moveUp', { title: field.title })"
          :disabled="!index"
          @click="move(index, index - 1)"
        />
        <IconButton
          :icon="ArrowDownOutlined"
          :label="t('moveDown', { title: field.title })"
          :disabled="index === fields.length - 1"
          @click="move(index, index + 1)"
        />
        <IconButton
          :icon="DeleteOutlined"
          :label="t('removeField', { title: field.title })"
          :disabled="isOnlyPart"
          @click="remove(index)"
        />
      </div>
      <FieldSettings
        v-if="opened === index"
        :field="field"
        :above="path"
        :taken="fields.filter((other) => other !== field).map((other) => other.name)"
        @change="replace(index, $event)"
      />
    </div>
    <a-button type="dashed" :aria-expanded="adding" @click="adding = !adding">
      <template #icon><PlusOutlined aria-hidden="true" /></template>{{ t('addField') }}
    </a-button>
    <div v-if="adding" class="palette">
      <a-button v-for="(_, template) in TEMPLATES" :key="template" @click="add(template)">
        {{ t(`kind.${template}`) }}
      </a-button>
    </div>
  </div>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
}
.field {
  background: #fff;
  border: 1px solid var(--line);
  border-radius: 8px;
}
.opened {
  border-color: var(--primary);
}
.head {
  display: flex;
  align-items: center;
  padding-right: 4px;
}
.title {
  padding: 10px 12px;
  text-align: left;
  cursor: pointer;
  background: none;
  border: 0;
}
.kind {
  margin-left: 8px;
  font-size: 12px;
}
.palette {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(136px, 1fr));
  gap: 8px;
}
</style>
