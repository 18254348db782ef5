<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'

import { api } from '@/api/client'
import { can } from '@/session/session'
import { formatTime } from '@/shared/format'
import { useFilter } from '@/shared/listState'
import { allPages, useLoad, usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'

import DefinitionActions from './DefinitionActions.vue'
import { t } from './messages'
import NewDefinition from './NewDefinition.vue'
import StatusTag from './StatusTag.vue'

const PAGE_SIZE = 50
/** In the order of their numbers in the API. */
const STATUSES = ['draft', 'published', 'disabled'] as const

const router = useRouter()
const typed = useFilter('q')
const keyword = refDebounced(typed, 250)
const status = useFilter('status', STATUSES)
const category = useFilter('category')
const creating = ref(false)

const known = useLoad(() => allPages((cursor) => api.get('/v1/categories', { query: { cursor } })))
const categories = computed(() => known.data?.map((one) => ({ value: one.name, label: one.title })) ?? [])
const titleOf = (name: string | null) => categories.value.find((one) => one.value === name)?.label ?? name

const designs = usePages(
  async (cursor = '1') => {
    const page = Number(cursor)
    const number = status.value ? (STATUSES.indexOf(status.value) as 0 | 1 | 2) : undefined
    const query = { page, pageSize: PAGE_SIZE, keyword: keyword.value, status: number, category: category.value }
    const { items, total } = await api.get('/workflow-definitions', { query })
    return { items, next_cursor: page * PAGE_SIZE < total ? String(page + 1) : null }
  },
  () => [keyword.value, status.value, category.value],
)
</script>

<template>
  <PageFrame :title="t('processes')" :subtitle="t('subtitle')">
    <template #actions>
      <a-button @click="router.push('/definitions/library')">{{ t('library') }}</a-button>
      <template v-if="can('workflows:definitions:publish')">
        <a-button @click="router.push('/definitions/import')">{{ t('import') }}</a-button>
        <a-button type="primary" @click="creating = true">{{ t('new') }}</a-button>
      </template>
    </template>
    <div class="card">
      <div class="row wrap filters">
        <a-input v-model:value="typed" allow-clear :placeholder="common('search')" :aria-label="common('search')" />
        <a-select
          :value="status || undefined"
          allow-clear
          :placeholder="t('status')"
          :aria-label="t('status')"
          :options="STATUSES.map((value, number) => ({ value, label: t(`status.${number as 0 | 1 | 2}`) }))"
          @update:value="status = $event as typeof status"
        />
        <a-select
          :value="category || undefined"
          allow-clear
          :placeholder="t('category')"
          :aria-label="t('category')"
          :options="categories"
          @update:value="category = $event as string"
        />
      </div>
      <LoadState :of="designs" :empty="t('none')" :filtered="Boolean(keyword || category || status)">
        <ul class="rows">
          <li v-for="design in designs.data" :key="design.id" class="row">
            <div class="grow">
              <div class="row wrap" style="row-gap: 0">
                <router-link :to="`/definitions/${design.id}`" class="name ellipsis">{{ design.name }}</router-link>
                <StatusTag :design="design" />
              </div>
              <div v-if="design.description" class="ellipsis">{{ design.description }}</div>
              <div class="muted ellipsis" style="font-size: 12px">
                {{
                  [design.code, titleOf(design.category), t('updated', { time: formatTime(design.updatedAt) })]
                    .filter(Boolean)
                    .join(' · ')
                }}
              </div>
            </div>
            <a-button @click="router.push(`/definitions/${design.id}/design`)">{{ t('design') }}</a-button>
            <DefinitionActions :design="design" @changed="designs.reload" @deleted="designs.reload" />
          </li>
        </ul>
      </LoadState>
    </div>
    <NewDefinition v-if="creating" :categories="categories" @close="creating = false" />
  </PageFrame>
</template>

<style scoped>
.filters {
  margin-bottom: 12px;
}
.filters > * {
  flex: 1 1 140px;
  max-width: 180px;
}
.filters > :first-child {
  flex-basis: 280px;
  max-width: 380px;
}
.name {
  font-size: 15px;
  font-weight: 600;
  color: var(--text);
}
.name:hover {
  color: var(--primary);
}
</style>
