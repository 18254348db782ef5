<script setup lang="ts">
/** The steps and people that the form, as filled in so far, would meet. */
import { watchDebounced } from '@vueuse/core'
import { computed } from 'vue'
import { api, type Schemas } from '@/api/client'
import type { JsonObject } from '@/api/json'
import { mistakesIn } from '@/forms/validation'
import { describeError } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import PersonChip from '@/shared/PersonChip.vue'
import { t } from '../messages'
import TimelineItem from '../parts/TimelineItem.vue'

const props = defineProps<{
  form: Schemas['StartForm']
  request: Schemas['PreviewRequest']
  schema: JsonObject
  data: JsonObject
}>()

const preview = useLoad(async () => {
  if (mistakesIn(props.schema, props.data).size) return undefined
  const [path, body] = [{ definition_id: props.form.id }, { ...props.request, version: props.form.version }]
  return api.post('/v1/workflow-definitions/{definition_id}/preview', { path, body })
})
watchDebounced(() => props.request, preview.reload, { debounce: 400 })

const warnings = computed(() => {
  const problems = (preview.data?.problems ?? []).map(({ node_id, message }) => {
    const step = props.form.starter_choices.find((choice) => choice.node_id === node_id)
    return step && !props.request.assignees?.[step.node_id] ? t('choosePeople', { step: step.title }) : message
  })
  return preview.data?.status === 'rejected' ? [...problems, t('routeRejected')] : problems
})
</script>

<template>
  <span v-if="preview.error" class="muted">{{ describeError(preview.error) }}</span>
  <template v-else-if="preview.data">
    <ol v-if="preview.data.steps.length" style="padding: 0; margin: 0">
      <TimelineItem v-for="step in preview.data.steps" :key="step.node_id">
        <div style="font-weight: 500">{{ step.title }}</div>
        <div class="row wrap" style="gap: 4px 12px; margin-top: 4px">
          <PersonChip v-for="user in step.assignees" :key="user" :user="user" />
          <span v-if="!step.assignees.length && !warnings.length" class="muted">{{ t('automatic') }}</span>
        </div>
      </TimelineItem>
    </ol>
    <span v-else-if="!warnings.length" class="muted">{{ t('routeEmpty') }}</span>
    <a-alert v-for="warning in warnings" :key="warning" type="warning" show-icon :message="warning" />
  </template>
  <span v-else class="muted">{{ t('routeWaiting') }}</span>
</template>
