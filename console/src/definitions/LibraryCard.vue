<script setup lang="ts" generic="T extends { name: string }">
/** A short list of named things, with a dialog that adds or edits one. */
import { DeleteOutlined, EditOutlined } from '@ant-design/icons-vue'
import { ref, type Ref } from 'vue'
import { can } from '@/session/session'
import { useAction, useFeedback } from '@/shared/feedback'
import FormDialog from '@/shared/FormDialog.vue'
import IconButton from '@/shared/IconButton.vue'
import { usePages, type Page } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'

const props = defineProps<{
  title: string
  help: string
  blank: T
  load: (cursor?: string) => Promise<Page<T>>
  create: (item: T) => Promise<unknown>
  update: (item: T) => Promise<unknown>
  remove: (item: T) => Promise<unknown>
}>()
defineSlots<{ default(row: { item: T }): unknown; fields(form: { item: T }): unknown }>()

const { confirm } = useFeedback()

const items = usePages(props.load)
const edited = ref() as Ref<T | undefined>
const isNew = ref(false)

function open(item?: T) {
  isNew.value = !item
  edited.value = { ...(item ?? props.blank) }
}

const save = (item: T) => (isNew.value ? props.create(item) : props.update(item)).then(items.reload)
const drop = useAction(async (item: T) => {
  if (!(await confirm({ title: t('deleteNamed', { name: item.name }), okText: common('delete'), danger: true }))) return
  await props.remove(item)
  await items.reload()
})
</script>

<template>
  <section class="card stack" :aria-label="title">
    <div class="row">
      <div class="grow">
        <h2 class="subheading">{{ title }}</h2>
        <span class="muted">{{ help }}</span>
      </div>
      <a-button v-if="can('workflows:definitions:publish')" @click="open()">{{ common('add') }}</a-button>
    </div>
    <LoadState :of="items">
      <ul class="rows">
        <li v-for="item in items.data" :key="item.name" class="row">
          <div class="grow"><slot :item="item" /></div>
          <template v-if="can('workflows:definitions:publish')">
            <IconButton :icon="EditOutlined" :label="`${common('edit')} ${item.name}`" @click="open(item)" />
            <IconButton :icon="DeleteOutlined" :label="`${common('delete')} ${item.name}`" @click="drop.run(item)" />
          </template>
        </li>
      </ul>
    </LoadState>
    <FormDialog
      v-if="edited"
      :title="title"
      :ok-text="common('save')"
      :submit="() => save(edited!)"
      @close="edited = undefined"
    >
      <TextRow v-model="edited.name" :label="t('key')" required :disabled="!isNew" :maxlength="128" />
      <slot name="fields" :item="edited" />
    </FormDialog>
  </section>
</template>
