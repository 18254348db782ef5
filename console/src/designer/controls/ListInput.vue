<script setup lang="ts" generic="T">
/** Rows that can be added, removed and, where order counts, moved. An empty list is undefined. */
import { ArrowUpOutlined, DeleteOutlined, PlusOutlined } from '@ant-design/icons-vue'

import IconButton from '@/shared/IconButton.vue'
import { common } from '@/shared/messages'

import { t } from './messages'

const props = defineProps<{ items: T[]; blank: () => T; addLabel: string; ordered?: boolean }>()
const emit = defineEmits<{ change: [items: T[] | undefined] }>()
defineSlots<{ default(row: { item: T; set: (item: T) => void }): unknown }>()

const change = (items: T[]) => emit('change', items.length ? items : undefined)
const raise = (index: number) =>
  change(props.items.toSpliced(index - 1, 2, ...props.items.slice(index - 1, index + 1).reverse()))
</script>

<template>
  <div class="stack" style="gap: 8px">
    <div v-for="(item, index) in items" :key="index" class="item">
      <div class="grow"><slot :item="item" :set="(next: T) => change(items.with(index, next))" /></div>
      <div class="buttons">
        <IconButton :icon="DeleteOutlined" :label="common('remove')" @click="change(items.toSpliced(index, 1))" />
        <IconButton v-if="ordered && index" :icon="ArrowUpOutlined" :label="t('moveUp')" @click="raise(index)" />
      </div>
    </div>
    <a-button type="dashed" @click="change([...items, blank()])">
      <template #icon><PlusOutlined aria-hidden="true" /></template>{{ addLabel }}
    </a-button>
  </div>
</template>

<style scoped>
.item {
  display: flex;
  gap: 4px;
  padding: 8px 4px 8px 8px;
  background: var(--ground);
  border-radius: 8px;
}
.buttons > :disabled,
.stack > button:disabled {
  display: none;
}
.buttons {
  display: flex;
  flex-direction: column;
}
</style>
