<script setup lang="ts">
import { DeleteOutlined, PlusOutlined } from '@ant-design/icons-vue'
import type { ControlElement, JsonSchema } from '@jsonforms/core'
import { DispatchRenderer, rendererProps } from '@jsonforms/vue'
import { computed, ref, watch } from 'vue'
import { listOf, objectOf } from '@/api/json'
import FieldRow from '@/shared/FieldRow.vue'
import IconButton from '@/shared/IconButton.vue'
import { encodeSchema } from '../keys'
import { t } from '../messages'
import { kindOf, withDefaults } from '../schema'
import { useField, WHOLE } from './control'

const props = defineProps(rendererProps<ControlElement>())
const { control, schema, value, frame } = useField(props)

const items = computed(() => listOf(value.value))
const itemSchema = computed(() => objectOf(schema.value.items))
const encodedItem = computed(() => encodeSchema(itemSchema.value))
const isTable = computed(() => kindOf(itemSchema.value) === 'group')
const numbered = (index: number) => ({ ...encodedItem.value, title: t('row', { n: index + 1 }) }) as JsonSchema

// A row's boxes hold half-typed text and uploads, so each row keeps its key when another is removed.
const keys = ref<number[]>([])
let lastKey = 0
watch(
  () => items.value.length,
  (length) => (keys.value = Array.from({ length }, (_, index) => keys.value[index] ?? ++lastKey)),
  { immediate: true },
)

function remove(index: number) {
  const rest = items.value.toSpliced(index, 1)
  value.value = rest.length ? rest : undefined
  keys.value.splice(index, 1)
}
</script>

<template>
  <FieldRow v-bind="frame" group>
    <div v-for="(_, index) in items" :key="keys[index]" class="item" :class="{ table: isTable }">
      <DispatchRenderer
        class="grow"
        :schema="numbered(index)"
        :uischema="WHOLE"
        :path="`${control.path}.${index}`"
        :enabled="control.enabled && undefined"
      />
      <IconButton
        v-if="control.enabled"
        :icon="DeleteOutlined"
        :label="t('removeRow', { n: index + 1 })"
        @click="remove(index)"
      />
    </div>
    <a-button
      v-if="control.enabled"
      type="dashed"
      @click="value = [...items, isTable ? withDefaults(itemSchema) : null]"
    >
      <template #icon><PlusOutlined aria-hidden="true" /></template>{{ t('addRow') }}
    </a-button>
  </FieldRow>
</template>

<style scoped>
.item {
  display: flex;
  gap: 4px;
  align-items: flex-end;
  margin-bottom: 4px;
}
.table {
  align-items: flex-start;
  padding: 12px 4px 12px 12px;
  background: #fafbfc;
  border: 1px solid var(--line);
  border-radius: 8px;
}
.table > :deep(.field > .parts) {
  grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
  gap: 12px;
}
</style>
