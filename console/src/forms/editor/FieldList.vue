<script setup lang="ts">
/** The fields of one object: the form itself, a group, or a table's row. */
import { ArrowDownOutlined, ArrowUpOutlined, DeleteOutlined, PlusOutlined } from '@ant-design/icons-vue'
import { computed, ref } from 'vue'

import type { JsonObject } from '@/api/json'
import IconButton from '@/shared/IconButton.vue'

import { t } from '../messages'
import { fieldsOf, type Field } from '../schema'
import { newField, templateOf, TEMPLATES, withFields, type Template } from './fields'
import FieldSettings from './FieldSettings.vue'

const schema = defineModel<JsonObject>({ required: true })
const fields = computed({
  get: () => fieldsOf(schema.value),
  set: (next) => (schema.value = withFields(schema.value, next)),
})
const opened = ref<number>()
const adding = ref(false)

function add(template: Template) {
  opened.value = fields.value.length
  fields.value = [...fields.value, newField(schema.value, template)]
  adding.value = false
}

function move(from: number, to: number) {
  fields.value = fields.value.with(from, fields.value[to]!).with(to, fields.value[from]!)
  opened.value = undefined
}

function remove(index: number) {
  fields.value = fields.value.toSpliced(index, 1)
  opened.value = undefined
}

const replace = (index: number, field: Field) => (fields.value = fields.value.with(index, field))
</script>

<template>
  <div class="fields">
    <div v-for="(field, index) in fields" :key="index" class="field" :class="{ opened: opened === index }">
      <div class="head">
        <button
          type="button"
          class="title grow ellipsis"
          :aria-expanded="opened === index"
          @click="opened = opened === index ? undefined : index"
        >
          <strong>{{ field.title }}</strong>
          <span v-if="field.required" style="color: var(--danger)" aria-hidden="true"> *</span>
          <span class="muted kind">{{ t(`kind.${templateOf(field.schema)}`) }}</span>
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
        <IconButton :icon="DeleteOutlined" :label="t('removeField', { title: field.title })" @click="remove(index)" />
      </div>
      <FieldSettings
        v-if="opened === index"
        :field="field"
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
