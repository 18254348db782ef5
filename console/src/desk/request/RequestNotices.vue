<script setup lang="ts">
/** What the reader should know before anything else. */
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { actorName } from '@/shared/people'
import ChangeList from './ChangeList.vue'
import { stepTitle, type InstanceDetail, type Task } from './instanceDetail'
import IncidentActions from './IncidentActions.vue'
import IncidentCause from './IncidentCause.vue'
import { t } from './messages'
import { changesOf } from './timeline'

const props = defineProps<{ detail: InstanceDetail; task?: Task; reload: () => Promise<void> }>()
const route = useRoute()

const latest = (...types: string[]) => props.detail.events.findLast((event) => types.includes(event.type))
const taskGone = computed(() => {
  const last = props.detail.events.findLast((event) => event.task_id && event.task_id === route.query.task)
  return !props.task && (last?.type === 'task.cancelled' || last?.type === 'task.reassigned')
})
const sentBack = computed(() => latest('task.returned', 'task.rejected'))
const voided = computed(() => {
  const event = latest('approvals.voided', 'task.resubmitted')
  return props.detail.request.status === 'running' && event?.type === 'approvals.voided' ? event : undefined
})
</script>

<template>
  <div class="stack notices">
    <a-alert v-if="taskGone" type="info" show-icon :message="t('taskGone')" />
    <a-alert v-if="task?.state === 'waiting'" type="info" show-icon :message="t('notYourTurn')" />
    <a-alert
      v-if="task?.kind === 'resubmit'"
      type="warning"
      show-icon
      :message="sentBack ? t('returnedBy', { name: actorName(sentBack.actor) }) : t('returned')"
      :description="sentBack?.comment"
    />
    <a-alert v-if="voided" type="warning" show-icon :message="t('voided')">
      <template #description><ChangeList :changes="changesOf(detail, voided)" /></template>
    </a-alert>
    <a-alert
      v-for="incident in detail.request.incidents"
      :key="incident.id"
      type="warning"
      show-icon
      :message="t('stopped', { step: stepTitle(detail, incident.node_id) })"
    >
      <template #description>
        <IncidentCause :incident="incident" />
        <div v-if="detail.progress.actions.includes('cancel')" class="row wrap" style="margin-top: 8px">
          <IncidentActions :incident="incident" :then="reload" />
        </div>
      </template>
    </a-alert>
  </div>
</template>

<style scoped>
.notices:has(*) {
  margin-bottom: 12px;
  overflow-wrap: anywhere;
}
.notices :deep(.ant-alert-with-description) {
  padding: 12px 20px;
}
.notices :deep(.ant-alert-message) {
  font-size: 14px;
  font-weight: 500;
}
.notices :deep(.ant-alert-icon) {
  font-size: 20px;
}
</style>
