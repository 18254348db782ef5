<script setup lang="ts">
import { EllipsisOutlined } from '@ant-design/icons-vue'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'

import { api, type Schemas } from '@/api/client'
import { hasStatus } from '@/api/errors'
import { can } from '@/session/session'
import { useAction, useFeedback } from '@/shared/feedback'

import { exportPackage } from './exporting'
import { t } from './messages'
import NewDefinition from './NewDefinition.vue'

type Deed = 'publish' | 'reopen' | 'discard' | 'copy' | 'export' | 'disable' | 'enable' | 'delete'

const props = defineProps<{ design: Schemas['DesignSummary'] }>()
const emit = defineEmits<{ changed: []; deleted: [] }>()
const router = useRouter()
const { message, confirm } = useFeedback()
const copying = ref(false)

const deeds = computed(() => {
  const { status, rights, version } = props.design
  const [designs, manages] = [rights.includes('design'), rights.includes('manage')]
  const offered: Record<Deed, boolean> = {
    publish: designs && status === 0,
    reopen: designs && status === 1,
    discard: designs && status === 0 && version > 0,
    copy: can('workflows:definitions:publish'),
    export: true,
    disable: manages && status !== 2,
    enable: manages && status === 2,
    delete: manages,
  }
  return (Object.keys(offered) as Deed[]).filter((deed) => offered[deed])
})
const toDesigner = () => router.push(`/definitions/${props.design.id}/design`)

function change(deed: Exclude<Deed, 'copy' | 'export'>) {
  const call = { path: { definition_id: props.design.id }, headers: { 'If-Match': props.design.etag } }
  if (deed === 'delete') return api.delete('/workflow-definitions/{definition_id}', call)
  if (deed === 'discard') return api.delete('/workflow-definitions/{definition_id}/draft', call)
  return api.post(`/workflow-definitions/{definition_id}/${deed === 'reopen' ? 'draft' : deed}`, call)
}

const act = useAction(async (deed: Deed) => {
  if (deed === 'copy') return (copying.value = true)
  if (deed === 'export') return exportPackage(props.design)
  const [content, okText] = [t.or(`ask.${deed}`, ''), t(`do.${deed}`)]
  const title = t('ask', { action: okText, name: props.design.name })
  if (content && !(await confirm({ title, content, okText, danger: deed !== 'publish' }))) return
  try {
    await change(deed)
  } catch (error) {
    if (hasStatus(error, 409)) emit('changed')
    if (!hasStatus(error, 400) || !error.details.problems) throw error
    void message.error(t('hasProblems'))
    return toDesigner()
  }
  if (deed === 'reopen') return toDesigner()
  void message.success(t('done'))
  return deed === 'delete' ? emit('deleted') : emit('changed')
})
</script>

<template>
  <a-dropdown :trigger="['click']" placement="bottomRight">
    <a-button :aria-label="t('actionsFor', { name: design.name })" :loading="act.busy.value" style="flex: none">
      <template #icon><EllipsisOutlined aria-hidden="true" /></template>
    </a-button>
    <template #overlay>
      <a-menu @click="act.run($event.key as Deed)">
        <a-menu-item v-for="deed in deeds" :key="deed" :danger="deed === 'delete'">{{ t(`do.${deed}`) }}</a-menu-item>
      </a-menu>
    </template>
  </a-dropdown>
  <NewDefinition v-if="copying" :original="design" @close="copying = false" />
</template>
