<script setup lang="ts">
/** The steps and people that the form, as filled in so far, would meet. */
import { refDebounced } from '@vueuse/core'
import { computed } from 'vue'
import { api, type Schemas } from '@/api/client'
import { stringifyJson, type JsonObject } from '@/api/json'
import { mistakesIn } from '@/forms/validation'
import { describeError } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import { t } from '../messages'
import RouteSteps from '../parts/RouteSteps.vue'

const props = defineProps<{
  form: Schemas['StartForm']
  request: Schemas['PreviewRequest']
  schema: JsonObject
  data: JsonObject
}>()

const entered = computed(() => stringifyJson(props.request))
const asked = refDebounced(entered, 400)
const preview = useLoad(async () => {
  if (mistakesIn(props.schema, props.data).size) return undefined
  const [path, body] = [{ definition_id: props.form.id }, { ...props.request, version: props.form.version }]
  return api.post('/v1/workflow-definitions/{definition_id}/preview', { path, body })
}, asked)
/** A route is shown only beside the input that it was worked out for. */
const stale = computed(() => preview.loading || asked.value !== entered.value)
const steps = computed(() => preview.data?.steps.filter((step) => step.kind !== 'copy') ?? [])

const warnings = computed(() => {
  const problems = (preview.data?.problems ?? []).map(({ node_id, message }) => {
    const step = props.form.starter_choices.find((choice) => choice.node_id === node_id)
    return step && !props.request.assignees?.[step.node_id] ? t('choosePeople', { step: step.title }) : message
  })
  return preview.data?.status === 'rejected' ? [...problems, t('routeRejected')] : problems
})
</script>

<template>
  <span v-if="stale" class="muted" role="status">{{ t('routeLoading') }}</span>
  <span v-else-if="preview.error" class="muted">{{ describeError(preview.error) }}</span>
  <template v-else-if="preview.data">
    <RouteSteps v-if="steps.length" :steps="steps" :stopped="preview.data.problems.map((each) => each.node_id)" />
    <span v-else-if="!warnings.length" class="muted">{{ t('routeEmpty') }}</span>
    <a-alert v-for="warning in warnings" :key="warning" type="warning" show-icon :message="warning" />
  </template>
  <span v-else class="muted">{{ t('routeWaiting') }}</span>
</template>
