<script setup lang="ts">
import {
  CheckCircleFilled,
  CloseCircleFilled,
  DownOutlined,
  LoadingOutlined,
  WarningFilled,
} from '@ant-design/icons-vue'
import { useMediaQuery } from '@vueuse/core'
import { computed, shallowRef, watch } from 'vue'
import { findCell, nodeAt } from '@/graph/drawing'
import { describeError } from '@/shared/feedback'
import { common } from '@/shared/messages'
import { highlightsOf, type Checking, type Finding } from './checking'
import { t } from './messages'
import { usePlayback } from './playback'
import { explanationOf, headlineOf } from './problemText'
import SampleTable from './SampleTable.vue'
import { useStudio } from './studio'

const props = defineProps<{ checking: Checking }>()
const open = defineModel<boolean>('open')
const { findings, failure, pending, errors, check } = props.checking
const studio = useStudio()
const { drawing, titleOf, panel } = studio
const { step, play, stop } = usePlayback(studio)
// A phone has room for the canvas and for either the list or the drawer.
const isPhone = useMediaQuery('(max-width: 767px)')
const chosen = shallowRef<Finding>()

const summary = computed(() => {
  const warnings = findings.value.length - errors.value
  const counts = [errors.value && t('errorCount', { n: errors.value }), warnings && t('warningCount', { n: warnings })]
  if (failure.value) return t('unchecked')
  return counts.filter(Boolean).join(' · ') || t(pending.value ? 'checking' : 'sound')
})

function placeOf({ node_id, edge_id }: Finding) {
  const edge = findCell(drawing.value.edges, edge_id ?? '')
  return edge ? `${titleOf(nodeAt(edge, 'source'))} → ${titleOf(nodeAt(edge, 'target'))}` : titleOf(node_id ?? '')
}

function choose(finding?: Finding) {
  chosen.value = finding
  if (!finding) return stop()
  if (isPhone.value) panel.value = undefined
  play(finding.path ?? [], highlightsOf(finding))
  studio.sought.value = { id: finding.node_id ?? finding.edge_id ?? '' }
}

function mend({ node_id, edge_id, path }: Finding) {
  // Soundness problems name the edge that never delivers, but are mended at their node.
  const id = (path?.length ? node_id : edge_id) ?? node_id
  if (id) studio.inspect(id)
  else panel.value = 'settings'
}

watch(panel, (shown) => shown && isPhone.value && (open.value = false))
// What was played no longer describes the graph.
watch([pending, open], () => choose())
</script>

<template>
  <section class="problems" :aria-label="t('problems')" :aria-busy="pending">
    <button type="button" class="summary row" :aria-expanded="open" @click="open = !open">
      <LoadingOutlined v-if="pending" aria-hidden="true" />
      <CloseCircleFilled v-else-if="errors || failure" aria-hidden="true" class="error" />
      <WarningFilled v-else-if="findings.length" aria-hidden="true" class="warning" />
      <CheckCircleFilled v-else aria-hidden="true" style="color: var(--success)" />
      <span class="grow" aria-live="polite">{{ summary }}</span>
      <DownOutlined v-if="findings.length" aria-hidden="true" :rotate="open ? 0 : 180" style="font-size: 11px" />
    </button>
    <div v-if="failure" class="detail row">
      <span class="grow">{{ describeError(failure) }}</span>
      <a-button size="small" @click="check">{{ common('retry') }}</a-button>
    </div>
    <ul v-else-if="open && findings.length">
      <li v-for="(finding, index) in findings" :key="index" :class="{ chosen: finding === chosen }">
        <button
          type="button"
          class="row"
          :aria-expanded="finding === chosen"
          @click="choose(finding === chosen ? undefined : finding)"
        >
          <strong :class="finding.severity" style="flex: none">{{ headlineOf(finding) }}</strong>
          <span class="grow muted ellipsis">{{ placeOf(finding) }}</span>
        </button>
        <div v-if="finding === chosen" class="detail stack">
          <span>{{ explanationOf(finding, drawing, studio.fields.value) }}</span>
          <div v-if="finding.sample !== undefined">
            <div class="muted">{{ t('sample') }}</div>
            <SampleTable :sample="finding.sample" />
          </div>
          <div v-if="finding.path?.length">
            <div class="muted">{{ t('run') }}</div>
            <span
              v-for="(id, at) in finding.path"
              v-show="id !== finding.path[at - 1]"
              :key="at"
              :class="{ reached: at < step }"
              >{{ at ? ' → ' : '' }}{{ titleOf(id) }}</span
            >
          </div>
          <div class="row">
            <a-button size="small" @click="mend(finding)">{{ t('mend') }}</a-button>
            <a-button v-if="finding.path?.length" size="small" @click="choose(finding)">{{ t('replay') }}</a-button>
          </div>
        </div>
      </li>
    </ul>
  </section>
</template>

<style scoped>
.problems {
  display: flex;
  flex: none;
  flex-direction: column;
  max-height: 45%;
  font-size: 13px;
  background: #fff;
  border-top: 1px solid var(--line);
}
li > button,
.summary {
  width: 100%;
  padding: 8px 12px;
  text-align: left;
  cursor: pointer;
  background: none;
  border: 0;
  outline-offset: -2px;
}
ul {
  padding: 0;
  margin: 0;
  overflow: auto;
  list-style: none;
}
li {
  border-top: 1px solid var(--line);
}
li:hover,
.chosen {
  background: var(--ground);
}
.detail {
  gap: 8px;
  padding: 0 12px 12px;
  overflow-wrap: anywhere;
}
.error {
  color: var(--danger);
}
.warning {
  color: var(--warning);
}
.reached {
  color: var(--success);
}
</style>
