<script setup lang="ts">
/** Creates a definition, empty or as a copy of `original`, and opens it in the designer. */
import { ref, watch } from 'vue'
import { useRouter } from 'vue-router'

import { api, type Schemas } from '@/api/client'
import { t as graphText } from '@/graph/messages'
import { useAction } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { common } from '@/shared/messages'

import { t } from './messages'

const props = defineProps<{ original?: Schemas['DesignSummary']; categories?: { value: string; label: string }[] }>()
const emit = defineEmits<{ close: [] }>()
const router = useRouter()

const keyFor = (text: string) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-').slice(0, 128)
const name = ref(props.original ? `${props.original.name} 2` : '')
const code = ref(props.original ? `${props.original.code}-2` : '')
const category = ref<string>()
watch(name, (now, before) => {
  if (code.value === keyFor(before)) code.value = keyFor(now)
})

function startToEnd() {
  const node = (shape: 'wf-start' | 'wf-end', y: number) => ({
    id: `node_${crypto.randomUUID()}`,
    shape,
    x: 200,
    y,
    data: { title: graphText(shape) },
  })
  const [start, end] = [node('wf-start', 40), node('wf-end', 240)]
  const ends = { source: { cell: start.id, port: 'bottom' }, target: { cell: end.id, port: 'top' } }
  return { nodes: [start, end], edges: [{ id: `edge_${crypto.randomUUID()}`, shape: 'wf-edge', ...ends }] }
}
const definitionJson = startToEnd()

const create = useAction(async () => {
  const body = { name: name.value.trim(), code: code.value.trim() }
  const made = props.original
    ? await api.post('/workflow-definitions/{definition_id}/copy', { path: { definition_id: props.original.id }, body })
    : await api.post('/workflow-definitions', { body: { ...body, category: category.value, definitionJson } })
  await router.push(`/definitions/${made.id}/design`)
})
</script>

<template>
  <a-modal
    open
    :title="original ? t('ask', { action: t('do.copy'), name: original.name }) : t('new')"
    :width="460"
    @cancel="emit('close')"
  >
    <form id="new-definition" class="stack" @submit.prevent="create.run()">
      <FieldRow v-slot="{ id }" :label="common('name')"
        ><a-input :id="id" v-model:value="name" required :maxlength="256"
      /></FieldRow>
      <FieldRow v-slot="{ id }" :label="t('key')" :help="t('keyHelp')"
        ><a-input :id="id" v-model:value="code" required :maxlength="128"
      /></FieldRow>
      <FieldRow v-if="categories?.length" v-slot="{ id }" :label="t('category')">
        <a-select :id="id" v-model:value="category" allow-clear :options="categories" />
      </FieldRow>
    </form>
    <template #footer>
      <a-button @click="emit('close')">{{ common('cancel') }}</a-button>
      <a-button type="primary" html-type="submit" form="new-definition" :loading="create.busy.value">{{
        common('create')
      }}</a-button>
    </template>
  </a-modal>
</template>
