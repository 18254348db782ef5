<script setup lang="ts">
/** Publishes a saved draft, after showing in full what the checks say about it. */
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'

import { api, ifMatch, type Schemas } from '@/api/client'
import { draftOf, specificationOf } from '@/designer/draft'
import { reloadingOnClash } from '@/shared/editing'
import { useFeedback } from '@/shared/feedback'
import FormDialog from '@/shared/FormDialog.vue'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import TextRow from '@/shared/TextRow.vue'

import { t } from './messages'
import ProblemList from './ProblemList.vue'
import WeakenedControls from './WeakenedControls.vue'

const props = defineProps<{ design: Schemas['DesignSummary'] }>()
const emit = defineEmits<{ changed: [] }>()
const router = useRouter()
const { message } = useFeedback()
const path = { definition_id: props.design.id }
const reason = ref('')
const confirm = ref<string[]>([])

const review = useLoad(async () => {
  const design = await api.get('/workflow-definitions/{definition_id}', { path })
  const draft = draftOf(design)
  const found = await api.post('/v1/validate', {
    body: { specification: specificationOf(draft), definition: design.id },
  })
  const body = { from: design.latestVersion ?? '', specification: specificationOf(draft) }
  const compares = body.from && !found.problems.length
  const diff = compares ? await api.post('/v1/workflow-definitions/{definition_id}/diff', { path, body }) : undefined
  return { ...found, weakens: diff?.weakens ?? [], etag: design.etag, drawing: draft.drawing }
})
const blocked = computed(() => Boolean(review.data?.problems.length))

/** The tag is that of the draft that was checked, so nothing is published with warnings that were not shown. */
async function publish() {
  const body = { confirm: confirm.value, ...(reason.value.trim() && { reason: reason.value }) }
  const call = { path, body, headers: ifMatch(review.data ?? {}) }
  const published = await reloadingOnClash(
    api.post('/workflow-definitions/{definition_id}/publish', call),
    review.reload,
  )
  void message.success(t('published', { version: published.latestVersion }))
  emit('changed')
}

const openDesigner = () => router.push(`/definitions/${props.design.id}/design`)
</script>

<template>
  <FormDialog
    :title="t('ask', { action: t('do.publish'), name: design.name })"
    :ok-text="t(blocked ? 'openDesigner' : 'do.publish')"
    :incomplete="!review.data || review.data.weakens.some(({ name }) => !confirm.includes(name))"
    :submit="blocked ? openDesigner : publish"
  >
    <span v-if="!blocked">{{ t('ask.publish') }}</span>
    <LoadState :of="review">
      <template v-if="review.data">
        <ProblemList blocking :problems="review.data.problems" :drawing="review.data.drawing" />
        <ProblemList :problems="review.data.warnings" :drawing="review.data.drawing" />
        <WeakenedControls v-model="confirm" :weakens="review.data.weakens" />
      </template>
    </LoadState>
    <TextRow v-if="!blocked" v-model="reason" name="reason" :label="t('publishReason')" multiline :maxlength="1024" />
  </FormDialog>
</template>
