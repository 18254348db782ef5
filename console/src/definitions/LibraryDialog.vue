<script setup lang="ts" generic="T extends LibraryItem">
/** Adds or edits one category or saved expression. */
import { shallowRef } from 'vue'
import { useEditing } from '@/shared/editing'
import EditingNotice from '@/shared/EditingNotice.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import type { Library, LibraryItem } from './library'
import { t } from './messages'

const { library, item, then } = defineProps<{ library: Library<T>; item?: T; then: () => Promise<void> }>()
defineSlots<{ default(form: { item: T }): unknown }>()

const { draft, save, editing } = useEditing<T, T>({
  ...library,
  name: `${library.kind}:${item?.name ?? ''}`,
  resource: shallowRef(item),
  draftOf: (stored) => ({ ...(stored ?? library.blank), etag: undefined }),
})

async function submit() {
  const saved = await save()
  await then()
  return saved
}
</script>

<template>
  <FormDialog :title="t(library.kind)" :ok-text="common('save')" :submit="submit">
    <EditingNotice :of="editing" :fields="library.fields()" />
    <TextRow v-model="draft.name" name="name" :label="t('key')" required :disabled="Boolean(item)" :maxlength="128" />
    <slot :item="draft" />
  </FormDialog>
</template>
