<script setup lang="ts">
import { useStorage } from '@vueuse/core'
import { computed, defineAsyncComponent, shallowRef, useTemplateRef } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { api } from '@/api/client'
import { isObject, objectOf, stringifyJson, type Json, type JsonObject } from '@/api/json'
import { provideComputed } from '@/forms/computing'
import DataView from '@/forms/DataView.vue'
import { atStep } from '@/forms/permissions'
import { mergePatch, withDefaults } from '@/forms/schema'
import { isPhone } from '@/shared/browser'
import FilterChips from '@/shared/FilterChips.vue'
import SectionCard from '@/shared/SectionCard.vue'
import { useUnsent } from '@/shared/unsent'
import UnsentNotice from '@/shared/UnsentNotice.vue'
import { useRefusal } from '@/wording/refusal'
import { t as desk } from '../messages'
import TwoColumns from '../parts/TwoColumns.vue'
import AttachmentsCard from './AttachmentsCard.vue'
import { stepTitle, type InstanceDetail } from './instanceDetail'
import { highlightsOf } from './highlights'
import { t } from './messages'
import RecordCard from './RecordCard.vue'
import RelatedCard from './RelatedCard.vue'
import RequestActions from './RequestActions.vue'
import RequestNotices from './RequestNotices.vue'
import TimelineCard from './TimelineCard.vue'
import TotalsCard from './TotalsCard.vue'

// Both are large, and reading and deciding waits for neither.
const SchemaForm = defineAsyncComponent(() => import('@/forms/SchemaForm.vue'))
const ChangeCard = defineAsyncComponent(() => import('@/definitions/ChangeCard.vue'))
const GraphViewer = defineAsyncComponent(() => import('@/graph/GraphViewer.vue'))

const props = defineProps<{ detail: InstanceDetail; reload: () => Promise<void> }>()
const [route, router] = [useRoute(), useRouter()]

const data = computed(() => props.detail.request.data as Json)
const unfinished = computed(() => props.detail.tasks.filter((each) => each.state !== 'done'))
const task = computed(() => unfinished.value.find((each) => each.id === route.query.task) ?? unfinished.value[0])
const resubmitting = computed(() => task.value?.kind === 'resubmit' && isObject(data.value))

const view = computed((): { writable?: JsonObject; readable?: string[] } => {
  const { schema } = props.detail
  if (!task.value || !isObject(data.value)) return {}
  if (resubmitting.value) return { writable: schema, readable: [] }
  if (task.value.state !== 'open' || task.value.kind === 'loan') return {}
  return atStep(schema, objectOf(task.value.form), task.value.field_permissions, data.value)
})

const draft = shallowRef<JsonObject>({})
const saved = () => withDefaults(resubmitting.value ? {} : (view.value.writable ?? {}), objectOf(data.value))
const unsent = useUnsent(
  () => view.value.writable && `task:${task.value?.id}`,
  { draft },
  () => ({ draft: saved() }),
)
const patch = computed(() => (view.value.writable ? mergePatch(objectOf(data.value), draft.value) : {}))
provideComputed(
  () => view.value.writable ?? {},
  () => patch.value,
  (changes) =>
    api.post('/v1/instances/{instance_id}/compute', {
      path: { instance_id: props.detail.request.id },
      body: { data: changes },
    }),
)
const undeclared = computed(() =>
  Object.keys(objectOf(data.value)).some((name) => !(name in objectOf(props.detail.schema.properties))),
)

const form = useTemplateRef<{ validate: () => Promise<boolean> }>('form')
const validate = async () => (await form.value?.validate()) ?? true
// On a phone it would push the timeline out of sight, and catch the finger that scrolls.
const graphShown = useStorage('signoff.graph', !isPhone.value, undefined, { writeDefaults: false })

// So that a dialog's refusal of the data marks the field on this page.
useRefusal()
</script>

<template>
  <RequestNotices :detail="detail" :task="task" :reload="reload" />
  <TwoColumns>
    <FilterChips
      v-if="task && unfinished.length > 1"
      :label="t('yourTasks')"
      :model-value="task.id"
      :options="unfinished.map((each) => ({ value: each.id, label: stepTitle(detail, each.node_id) }))"
      @update:model-value="router.replace({ query: { task: $event } })"
    />
    <ChangeCard v-if="detail.request.reviews_change" :id="detail.request.id" :status="detail.request.status" />
    <SectionCard v-if="view.readable?.length !== 0" :title="desk('details')">
      <span v-if="stringifyJson(data) === '{}'" class="muted">{{ t('noData') }}</span>
      <DataView v-else :data="data" :schema="detail.schema" :only="view.readable" />
    </SectionCard>
    <SectionCard v-if="view.writable" :title="resubmitting ? desk('details') : t('toFill')">
      <UnsentNotice :of="unsent" />
      <SchemaForm
        ref="form"
        :key="task?.id"
        v-model="draft"
        :schema="view.writable"
        :extensible="resubmitting && undeclared"
      />
    </SectionCard>
    <TotalsCard v-if="detail.progress.totals?.length" :totals="detail.progress.totals" />
    <AttachmentsCard :detail="detail" :reload="reload" />
    <RelatedCard v-if="detail.request.parent_id || detail.request.children.length" :request="detail.request" />
    <SectionCard v-if="detail.drawing.nodes.length" :title="t('graph')">
      <template #actions>
        <a-button :aria-expanded="graphShown" @click="graphShown = !graphShown">
          {{ t(graphShown ? 'hideGraph' : 'showGraph') }}
        </a-button>
      </template>
      <GraphViewer
        v-if="graphShown"
        outline
        :graph="detail.progress.graph"
        :highlights="highlightsOf(detail)"
        :height="isPhone ? 400 : 520"
      />
    </SectionCard>
    <template #side>
      <TimelineCard :detail="detail" :reload="reload" />
      <RecordCard :request="detail.request" :schema="detail.schema" />
    </template>
  </TwoColumns>
  <RequestActions :detail="detail" :task="task" :patch="patch" :validate="validate" :reload="reload" />
</template>
