<script setup lang="ts">
import { ref, shallowRef } from 'vue'
import { useRouter } from 'vue-router'

import { api, type Schemas } from '@/api/client'
import { useAction, useFeedback } from '@/shared/feedback'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'

import ProblemList from '../ProblemList.vue'
import ImportFailure from './ImportFailure.vue'
import { t } from './messages'

const CHOICES = ['keep_existing', 'rename', 'overwrite'] as const

const { inspection } = defineProps<{ inspection: Schemas['Inspection'] }>()
const router = useRouter()
const { confirm } = useFeedback()
const action = ref<'create' | (typeof CHOICES)[number]>(
  inspection.conflict.state === 'none' ? 'create' : 'keep_existing',
)
const newKey = ref(`${inspection.workflow.source_id}-2`)
const newName = ref(`${inspection.workflow.name} 2`)
const failure = shallowRef<unknown>()

/** The key outlives a reload, so that an import whose answer was lost gives its result again. */
function keyFor(body: object) {
  const name = `signoff.import.${JSON.stringify(body)}`
  const key = sessionStorage.getItem(name) ?? crypto.randomUUID()
  sessionStorage.setItem(name, key)
  return key
}

const apply = useAction(async () => {
  const overwrites = action.value === 'overwrite'
  const title = t('overwrite.title', { key: inspection.workflow.source_id })
  if (overwrites && !(await confirm({ title, content: t('overwrite.text'), okText: t('overwrite.ok'), danger: true })))
    return
  const renamed = { new_workflow_id: newKey.value, new_name: newName.value }
  const resolution = { action: action.value, ...(action.value === 'rename' && renamed) }
  const body = { inspection_id: inspection.id, resolution, confirm_overwrite: overwrites }
  await api.post('/api/workflow-package-imports', { body, headers: { 'Idempotency-Key': keyFor(body) } }).then(
    (reply) => router.replace({ query: { result: reply.import.id } }),
    (error: unknown) => (failure.value = error),
  )
})
</script>

<template>
  <a-descriptions :column="1" size="small" bordered>
    <a-descriptions-item :label="common('name')">{{ inspection.workflow.name }}</a-descriptions-item>
    <a-descriptions-item :label="t('key')">{{ inspection.workflow.source_id }}</a-descriptions-item>
    <a-descriptions-item v-if="inspection.workflow.description" :label="common('description')">
      {{ inspection.workflow.description }}
    </a-descriptions-item>
    <a-descriptions-item :label="t('size')">
      {{ t('cells', { nodes: inspection.workflow.node_count, edges: inspection.workflow.edge_count }) }}
    </a-descriptions-item>
    <a-descriptions-item :label="t('revision')">{{ inspection.workflow.source_revision }}</a-descriptions-item>
  </a-descriptions>
  <a-alert v-if="!inspection.workflow.enabled" type="info" :message="t('disabled')" />
  <ProblemList :problems="inspection.warnings" />
  <a-alert
    show-icon
    :type="inspection.conflict.state === 'id_conflict' ? 'warning' : 'info'"
    :message="t(`conflict.${inspection.conflict.state}`, { revision: inspection.conflict.local_workflow?.version })"
  />
  <a-radio-group
    v-if="inspection.conflict.state === 'id_conflict'"
    v-model:value="action"
    name="resolution"
    style="display: grid; gap: 8px"
  >
    <a-radio v-for="choice in CHOICES" :key="choice" :value="choice">{{ t(`action.${choice}`) }}</a-radio>
  </a-radio-group>
  <template v-if="action === 'rename'">
    <TextRow v-model="newKey" :label="t('newKey')" :help="t('ownForms')" required :maxlength="128" />
    <TextRow v-model="newName" :label="t('newName')" required :maxlength="256" />
  </template>
  <ImportFailure :error="failure" />
  <div class="row">
    <a-button
      type="primary"
      :disabled="action === 'rename' && !(newKey.trim() && newName.trim())"
      @click="apply.run()"
      >{{ t('import') }}</a-button
    >
    <slot />
  </div>
</template>
