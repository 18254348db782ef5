<script setup lang="ts" generic="T extends LibraryItem">
/** A short list of named things, with a dialog that adds or edits one. */
import { DeleteOutlined, EditOutlined } from '@ant-design/icons-vue'
import { shallowRef } from 'vue'
import { can } from '@/session/session'
import IconButton from '@/shared/IconButton.vue'
import { usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import { useRemoval } from '@/shared/removal'
import type { Library, LibraryItem } from './library'
import LibraryDialog from './LibraryDialog.vue'
import { t } from './messages'

const { library } = defineProps<{ library: Library<T> }>()
defineSlots<{ default(row: { item: T }): unknown; fields(form: { item: T }): unknown }>()

const items = usePages(library.list)
const editing = shallowRef<{ item?: T }>()
const remove = useRemoval<T>({
  title: ({ name }) => t('deleteNamed', { name }),
  consequence: () => t('cannotUndo'),
  okText: () => common('delete'),
  remove: library.remove,
  then: items.reload,
})
</script>

<template>
  <section class="card stack" :aria-label="t(library.kind)">
    <div class="row">
      <div class="grow">
        <h2 class="subheading">{{ t(library.kind) }}</h2>
        <span class="muted">{{ t(`${library.kind}Help`) }}</span>
      </div>
      <a-button v-if="can('workflows:definitions:publish')" @click="editing = {}">{{ common('add') }}</a-button>
    </div>
    <LoadState :of="items">
      <ul class="rows">
        <li v-for="item in items.data" :key="item.name" class="row">
          <div class="grow"><slot :item="item" /></div>
          <template v-if="can('workflows:definitions:publish')">
            <IconButton :icon="EditOutlined" :label="`${common('edit')} ${item.name}`" @click="editing = { item }" />
            <IconButton :icon="DeleteOutlined" :label="`${common('delete')} ${item.name}`" @click="remove(item)" />
          </template>
        </li>
      </ul>
    </LoadState>
    <LibraryDialog
      v-if="editing"
      v-slot="{ item }"
      :library="library"
      :item="editing.item"
      :then="items.reload"
      @close="editing = undefined"
    >
      <slot name="fields" :item="item" />
    </LibraryDialog>
  </section>
</template>
