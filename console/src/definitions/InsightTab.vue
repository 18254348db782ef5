<script setup lang="ts">
import { computed, ref } from 'vue'

import { api, type Schemas } from '@/api/client'
import GraphViewer from '@/graph/GraphViewer.vue'
import { TONES } from '@/graph/highlights'
import { saveFile } from '@/shared/browser'
import { useAction } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

import { HEAT, heatHighlights, MEASURES, shown, type Measure } from './heat'
import { t } from './messages'
import { loadVersions, versionOptions } from './versions'
import WeeklyTrend from './WeeklyTrend.vue'

const STATUSES = ['running', 'approved', 'rejected', 'cancelled', 'failed'] as const

const props = defineProps<{ design: Schemas['Design'] }>()
const version = ref('')
const measure = ref<Measure>('average_ms')
const call = () => ({ path: { definition: props.design.id }, query: { version: version.value } })

const versions = useLoad(() => loadVersions(props.design.id))
const insight = useLoad(() => api.get('/v1/insight/{definition}', call()), version)
const highlights = computed(() => heatHighlights(insight.data?.steps ?? [], measure.value))
const download = useAction(async () =>
  saveFile(await api.file('/v1/insight/{definition}/csv', call()), `${props.design.code}-insight.csv`),
)
</script>

<template>
  <a-empty v-if="!design.version" :description="t('noVersions')" />
  <div v-else class="stack">
    <div class="row wrap">
      <a-select
        v-model:value="version"
        style="width: 150px"
        :aria-label="t('tab.versions')"
        :options="[{ value: '', label: t('allVersions') }, ...versionOptions(versions.data)]"
      />
      <a-select
        v-model:value="measure"
        style="width: 170px"
        :aria-label="t('colourBy')"
        :options="MEASURES.map((value) => ({ value, label: t(`measure.${value}`) }))"
      />
      <span class="row muted" style="gap: 2px; margin-right: auto">
        <span style="margin-right: 4px">{{ t('least') }}</span>
        <i v-for="tone in HEAT" :key="tone" :style="{ background: TONES[tone] }" />
        <span style="margin-left: 4px">{{ t('most') }}</span>
      </span>
      <a-button :loading="download.busy.value" @click="download.run()">{{ t('csv') }}</a-button>
    </div>
    <LoadState :of="insight">
      <template v-if="insight.data">
        <a-alert v-if="insight.data.catching_up" type="info" :message="t('catchingUp')" />
        <a-alert v-if="insight.data.waiting_cut" type="info" :message="t('waitingCut')">
          <template #action
            ><a-button :loading="insight.loading" @click="insight.reload()">{{ t('countMore') }}</a-button></template
          >
        </a-alert>
        <dl>
          <div v-for="status in STATUSES" :key="status">
            <dt class="muted">{{ t(`outcome.${status}`) }}</dt>
            <dd>{{ insight.data.outcomes[status] }}</dd>
          </div>
          <div v-for="one in ['average_ms', 'median_ms', 'p90_ms'] as const" :key="one">
            <dt class="muted">{{ t(`measure.${one}`) }}</dt>
            <dd>{{ shown(one, insight.data.outcomes[one]) }}</dd>
          </div>
        </dl>
        <GraphViewer v-if="insight.data.graph" :graph="insight.data.graph" :highlights="highlights" :height="540" />
        <div style="overflow-x: auto" tabindex="0">
          <table>
            <thead>
              <tr>
                <th>{{ t('step') }}</th>
                <th v-for="one in MEASURES" :key="one">{{ t(`measure.${one}`) }}</th>
              </tr>
            </thead>
            <tbody>
              <tr v-for="step in insight.data.steps" :key="step.node_id">
                <th scope="row">{{ step.title }}</th>
                <td v-for="one in MEASURES" :key="one">{{ shown(one, step[one]) }}</td>
              </tr>
            </tbody>
          </table>
        </div>
        <WeeklyTrend v-if="insight.data.weeks.length" :weeks="insight.data.weeks" />
      </template>
    </LoadState>
  </div>
</template>

<style scoped>
i {
  width: 16px;
  height: 10px;
  border-radius: 2px;
}
dl {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(104px, 1fr));
  gap: 8px;
  margin: 0;
}
dl > div {
  padding: 8px 12px;
  background: var(--ground);
  border-radius: 8px;
}
dt {
  font-size: 12px;
  font-weight: 400;
}
dd {
  margin: 0;
  font-size: 18px;
  font-weight: 600;
}
table {
  width: 100%;
  text-align: right;
  white-space: nowrap;
}
th,
td {
  padding: 8px;
  font-weight: 400;
  text-align: inherit;
  border-bottom: 1px solid var(--line);
}
thead th {
  color: var(--muted);
}
th:first-child {
  text-align: left;
}
</style>
