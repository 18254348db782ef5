<script setup lang="ts">
/** The change that a request in a review process decides. */
import { api } from '@/api/client'
import { readDrawing } from '@/graph/drawing'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { namesOf } from '@/shared/people'
import RefreshButton from '@/shared/RefreshButton.vue'
import SectionCard from '@/shared/SectionCard.vue'
import { describe } from '@/wording/describe'
import DifferenceView from './DifferenceView.vue'
import { t } from './messages'
import WeakenedControls from './WeakenedControls.vue'

const props = defineProps<{ id: string; status: string }>()
const change = useLoad(
  () => api.get('/v1/changes/{change_id}', { path: { change_id: props.id } }),
  () => `${props.id}/${props.status}`,
)
</script>

<template>
  <SectionCard :title="t('theChange')">
    <template #actions><RefreshButton :of="change" /></template>
    <LoadState :of="change">
      <div v-if="change.data" class="stack">
        <a-alert
          :type="change.data.refusal ? 'error' : change.data.state === 'applied' ? 'success' : 'info'"
          :message="
            t(`changeState.${change.data.state}`, { kind: t(`reviewed.${change.data.kind}`), name: change.data.name })
          "
          :description="change.data.refusal ? describe(change.data.refusal) : undefined"
        />
        <WeakenedControls :weakens="change.data.weakens" />
        <DifferenceView
          :changes="change.data.differences"
          :before="change.data.graph_before ? readDrawing(change.data.graph_before) : undefined"
          :after="change.data.graph_after ? readDrawing(change.data.graph_after) : undefined"
          :height="380"
        />
        <div v-for="test in change.data.backtests" :key="test.definition">
          <strong>
            {{
              t(test.done ? 'changeBacktest' : 'changeBacktestRunning', {
                name: test.definition,
                n: test.counts.different ?? 0,
                total: Object.values(test.counts).reduce((sum, count) => sum + count, 0),
              })
            }}
          </strong>
          <div v-for="finding in test.findings" :key="finding.instance_id">
            <router-link :to="`/requests/${finding.instance_id}`">{{ finding.number }} {{ finding.title }}</router-link>
            <div v-for="(remark, index) in finding.remarks" :key="index" class="muted">
              {{
                remark.message
                  ? describe(remark)
                  : `${remark.node_title}: ${namesOf(remark.before ?? []) || '–'} → ${namesOf(remark.after ?? []) || '–'}`
              }}
            </div>
          </div>
        </div>
      </div>
    </LoadState>
  </SectionCard>
</template>
