<script setup lang="ts">
import { EllipsisOutlined } from '@ant-design/icons-vue'
import { computed, defineAsyncComponent, ref } from 'vue'
import { useRouter } from 'vue-router'

import { api, ifMatch, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import { reloadingOnClash } from '@/shared/editing'
import { useAction, useFeedback } from '@/shared/feedback'

import { exportPackage } from './exporting'
import { t } from './messages'
import NewDefinition from './NewDefinition.vue'

const PublishDialog = defineAsyncComponent(() => import('./PublishDialog.vue'))

type Action = 'publish' | 'reopen' | 'discard' | 'copy' | 'export' | 'disable' | 'enable' | 'delete'

const props = defineProps<{ design: Schemas['DesignSummary'] }>()
const emit = defineEmits<{ changed: []; deleted: [] }>()
const router = useRouter()
const { message, confirm } = useFeedback()
const dialog = ref<'publish' | 'copy'>()

const actions = computed(() => {
  const { status, rights, version } = props.design
  const [designs, manages] = [rights.includes('design'), rights.includes('manage')]
  const offered: Record<Action, boolean> = {
    publish: designs && status === 0,
    reopen: designs && status === 1,
    discard: designs && status === 0 && version > 0,
    copy: can('workflows:definitions:publish'),
    export: true,
    disable: manages && status !== 2,
    enable: manages && status === 2,
    delete: manages,
  }
  return (Object.keys(offered) as Action[]).filter((action) => offered[action])
})
const toDesigner = () => router.push(`/definitions/${props.design.id}/design`)

function change(action: Exclude<Action, 'publish' | 'copy' | 'export'>) {
  const call = { path: { definition_id: props.design.id }, headers: ifMatch(props.design) }
  if (action === 'delete') return api.delete('/workflow-definitions/{definition_id}', call)
  if (action === 'discard') return api.delete('/workflow-definitions/{definition_id}/draft', call)
  return api.post(`/workflow-definitions/{definition_id}/${action === 'reopen' ? 'draft' : action}`, call)
}

const act = useAction(async (action: Action) => {
  if (action === 'publish' || action === 'copy') return (dialog.value = action)
  if (action === 'export') return exportPackage(props.design)
  const [content, okText] = [t.or(`ask.${action}`, ''), t(`do.${action}`)]
  const title = t('ask', { action: okText, name: props.design.name })
  if (content && !(await confirm({ title, content, okText, danger: true }))) return
  await reloadingOnClash(change(action), () => emit('changed'))
  if (action === 'reopen') return toDesigner()
  void message.success(t('done'))
  return action === 'delete' ? emit('deleted') : emit('changed')
})
</script>

<template>
  <a-dropdown :trigger="['click']" placement="bottomRight">
    <a-button :aria-label="t('actionsFor', { name: design.name })" :loading="act.busy.value" style="flex: none">
      <template #icon><EllipsisOutlined aria-hidden="true" /></template>
    </a-button>
    <template #overlay>
      <a-menu @click="act.run($event.key as Action)">
        <a-menu-item v-for="action in actions" :key="action" :danger="action === 'delete'">{{
          t(`do.${action}`)
        }}</a-menu-item>
      </a-menu>
    </template>
  </a-dropdown>
  <NewDefinition v-if="dialog === 'copy'" :original="design" @close="dialog = undefined" />
  <PublishDialog v-else-if="dialog" :design="design" @changed="emit('changed')" @close="dialog = undefined" />
</template>
