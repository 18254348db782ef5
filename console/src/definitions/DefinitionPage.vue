<script setup lang="ts">
import { Skeleton } from 'ant-design-vue'
import { computed, defineAsyncComponent, type Component } from 'vue'
import { useRouter } from 'vue-router'

import { api } from '@/api/client'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import PageFrame from '@/shared/PageFrame.vue'

import DefinitionActions from './DefinitionActions.vue'
import { t } from './messages'
import StatusTag from './StatusTag.vue'

const lazily = (loader: () => Promise<Component>) => defineAsyncComponent({ loader, loadingComponent: Skeleton })
const TABS = {
  graph: lazily(() => import('./GraphTab.vue')),
  versions: lazily(() => import('./VersionsTab.vue')),
  grants: lazily(() => import('./GrantsTab.vue')),
  insight: lazily(() => import('./InsightTab.vue')),
  backtest: lazily(() => import('./BacktestTab.vue')),
  migration: lazily(() => import('./MigrationTab.vue')),
}
type Tab = keyof typeof TABS

const props = defineProps<{ id: string; tab?: string }>()
const router = useRouter()
const design = useLoad(
  () => api.get('/workflow-definitions/{definition_id}', { path: { definition_id: props.id } }),
  () => props.id,
)
const tabs = Object.keys(TABS) as Tab[]
const current = computed(() => tabs.find((name) => name === props.tab) ?? 'graph')
</script>

<template>
  <PageFrame :title="design.data?.name ?? t('processes')" :subtitle="design.data?.description" back="/definitions">
    <template v-if="design.data" #tags><StatusTag :design="design.data" /></template>
    <template v-if="design.data" #actions>
      <a-button type="primary" @click="router.push(`/definitions/${design.data.id}/design`)">
        {{ t('design') }}
      </a-button>
      <DefinitionActions :design="design.data" @changed="design.reload" @deleted="router.push('/definitions')" />
    </template>
    <LoadState :of="design">
      <div v-if="design.data" class="card" style="padding-top: 4px">
        <a-tabs :active-key="current" @change="router.replace(`/definitions/${design.data.id}/${$event}`)">
          <a-tab-pane v-for="name in tabs" :key="name" :tab="t(`tab.${name}`)">
            <component
              :is="TABS[name]"
              v-if="name === current"
              :key="design.data.etag"
              :design="design.data"
              @changed="design.reload"
            />
          </a-tab-pane>
        </a-tabs>
      </div>
    </LoadState>
  </PageFrame>
</template>
