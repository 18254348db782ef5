<script setup lang="ts">
import { computed } from 'vue'
import { api } from '@/api/client'
import InitialBadge from '@/shared/InitialBadge.vue'
import { useFilter } from '@/shared/listState'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import SectionCard from '@/shared/SectionCard.vue'
import { t } from '../messages'

const groups = useLoad(async () => (await api.get('/v1/startable')).groups)

const typed = useFilter('q')
const matches = (...texts: string[]) => texts.join('\n').toLowerCase().includes(typed.value.trim().toLowerCase())
const shown = computed(() =>
  groups.data
    ?.map((group) => ({
      category: group.category ?? '',
      title: group.title ?? (groups.data?.length === 1 ? common('everyProcess') : t('uncategorised')),
      definitions: group.definitions.filter((each) => matches(each.title, each.name, each.description)),
    }))
    .filter((group) => group.definitions.length),
)
</script>

<template>
  <PageFrame :title="t('newRequest')">
    <template #actions>
      <a-input v-model:value="typed" type="search" :aria-label="t('findProcess')" :placeholder="t('findProcess')" />
    </template>
    <LoadState :of="{ ...groups, data: shown }" :empty="typed ? common('noMatch') : t('nothingToStart')">
      <div class="stack">
        <SectionCard v-for="group in shown" :key="group.category" :title="group.title">
          <div class="tiles">
            <router-link v-for="each in group.definitions" :key="each.id" :to="`/start/${each.id}`" class="tile">
              <InitialBadge :name="each.title" :seed="each.name" :size="40" square />
              <div class="grow">
                <div style="font-weight: 500">{{ each.title }}</div>
                <div class="muted about">{{ each.description }}</div>
              </div>
            </router-link>
          </div>
        </SectionCard>
      </div>
    </LoadState>
  </PageFrame>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(260px, 1fr));
  gap: 12px;
}
.tile {
  display: flex;
  gap: 12px;
  align-items: center;
  padding: 12px;
  color: var(--text);
  overflow-wrap: anywhere;
  border: 1px solid var(--line);
  border-radius: 8px;
}
.tile:hover {
  color: var(--text);
  border-color: var(--primary);
  box-shadow: 0 2px 8px rgb(31 35 41 / 8%);
}
.about {
  display: -webkit-box;
  overflow: hidden;
  font-size: 12px;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
</style>
