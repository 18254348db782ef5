<script setup lang="ts">
/** Uploads files as they are picked, and holds their ids. A failed upload stays listed, and stops the form. */
import { CloseOutlined, LoadingOutlined } from '@ant-design/icons-vue'
import { computed, nextTick, ref } from 'vue'

import { describeError } from '@/shared/feedback'
import IconButton from '@/shared/IconButton.vue'

import FileButton from './FileButton.vue'
import FileChip from './FileChip.vue'
import { fileName } from './known'
import { t } from './messages'
import { track, upload } from './transfer'

interface Pending {
  key: symbol
  file: File
  error?: unknown
}

const props = defineProps<{ id?: string; single?: boolean; disabled?: boolean }>()
const ids = defineModel<string[]>({ required: true })

const pending = ref<Pending[]>([])
const drop = ({ key }: Pending) => (pending.value = pending.value.filter((each) => each.key !== key))
const failed = computed(() => pending.value.find((each) => each.error))

async function send(item: Pending) {
  item.error = undefined
  try {
    const id = await upload(item.file)
    if (!pending.value.includes(item)) return
    ids.value = props.single ? [id] : [...ids.value, id]
    drop(item)
  } catch (error) {
    item.error = error
  }
  await nextTick()
}

async function sendInOrder(items: Pending[]) {
  for (const item of items) if (pending.value.includes(item)) await send(item)
}

function add(files: File[]) {
  pending.value = [...(props.single ? [] : pending.value), ...files.map((file) => ({ key: Symbol(), file }))]
  void track(sendInOrder(pending.value.slice(-files.length)))
}
</script>

<template>
  <div class="files">
    <FileChip v-for="each in ids" :id="each" :key="each">
      <IconButton
        v-if="!disabled"
        :icon="CloseOutlined"
        :label="t('remove', { name: fileName(each) })"
        @click="ids = ids.filter((other) => other !== each)"
      />
    </FileChip>
    <div v-for="item in pending" :key="item.key" class="row pending">
      <template v-if="item.error">
        <span role="alert" class="grow" style="color: var(--danger)">
          {{ t('notUploaded', { name: item.file.name, reason: describeError(item.error) }) }}
        </span>
        <a-button size="small" @click="track(send(item))">{{ t('retry') }}</a-button>
      </template>
      <template v-else>
        <LoadingOutlined aria-hidden="true" />
        <span role="status" class="grow"
          >{{ item.file.name }} <span class="muted">{{ t('uploading') }}</span></span
        >
      </template>
      <IconButton :icon="CloseOutlined" :label="t('remove', { name: item.file.name })" @click="drop(item)" />
    </div>
    <FileButton
      v-if="!disabled"
      :id="id"
      :single="single"
      :label="single ? t(ids.length ? 'replace' : 'choose') : undefined"
      :mistake="failed && t('settleFirst', { name: failed.file.name })"
      @pick="add"
    />
  </div>
</template>

<style scoped>
.files {
  display: flex;
  flex-direction: column;
  gap: 8px;
}
.pending {
  padding: 4px 4px 4px 12px;
  overflow-wrap: anywhere;
  border: 1px dashed var(--line);
  border-radius: 6px;
}
</style>
