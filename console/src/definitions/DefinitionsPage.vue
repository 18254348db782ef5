<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'

import { api } from '@/api/client'
import { can } from '@/session/session'
import { formatTime } from '@/shared/format'
import { allPages, useLoad, usePages } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'

import DefinitionActions from './DefinitionActions.vue'
import { t } from './messages'
import NewDefinition from './NewDefinition.vue'
import StatusTag from './StatusTag.vue'

const PAGE_SIZE = 50

const router = useRouter()
const typed = ref('')
const keyword = refDebounced(typed, 250)
const status = ref<0 | 1 | 2>()
const category = ref<string>()
const creating = ref(false)

const known = useLoad(() => allPages((cursor) => api.get('/v1/categories', { query: { cursor } })))
const categories = computed(() => known.data?.map((one) => ({ value: one.name, label: one.title })) ?? [])
const titleOf = (name: string | null) => categories.value.find((one) => one.value === name)?.label ?? name

const designs = usePages(
  async (cursor = '1') => {
    const page = Number(cursor)
    const query = { page, pageSize: PAGE_SIZE, keyword: keyword.value, status: status.value, category: category.value }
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
          v-model:value="status"
          allow-clear
          :placeholder="t('status')"
          :aria-label="t('status')"
          :options="([0, 1, 2] as const).map((value) => ({ value, label: t(`status.${value}`) }))"
        />
        <a-select
          v-model:value="category"
          allow-clear
          :placeholder="t('category')"
          :aria-label="t('category')"
          :options="categories"
        />
      </div>
      <LoadState :of="designs" :empty="keyword || category || status !== undefined ? common('noMatch') : t('none')">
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
