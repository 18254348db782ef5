<script setup lang="ts">
import { DownloadOutlined } from '@ant-design/icons-vue'
import { computed, ref, watch } from 'vue'

import type { Schemas } from '@/api/client'
import { draftOf, specificationOf } from '@/designer/draft'
import { nameOf } from '@/shared/directory'
import { useAction } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import IconButton from '@/shared/IconButton.vue'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

import { exportPackage } from './exporting'
import { t } from './messages'
import VersionDiff from './VersionDiff.vue'
import { loadVersions, versionOptions } from './versions'

const props = defineProps<{ design: Schemas['Design'] }>()
const versions = useLoad(() => loadVersions(props.design.id))
const draft = computed(() => (props.design.status === 0 ? specificationOf(draftOf(props.design)) : undefined))
/** The version that is shown. With none, it is the draft. */
const newer = ref<string>()
const shown = computed(() => newer.value ?? draft.value)
const older = ref<string>()
const download = useAction((version: string) => exportPackage(props.design, version))

function show(index: number) {
  newer.value = versions.data?.[index]?.version
  older.value = versions.data?.[index + 1]?.version
}
watch(
  () => versions.data,
  () => show(0),
)
</script>

<template>
  <LoadState :of="versions" :empty="t('noVersions')">
    <div class="split">
      <ul>
        <li v-if="draft" class="row" :class="{ chosen: !newer }">
          <button type="button" class="version grow" :aria-pressed="!newer" @click="show(-1)">
            <strong>{{ t('draftVersion') }}</strong>
            <div class="muted" style="font-size: 12px">{{ formatTime(design.updatedAt) }}</div>
          </button>
        </li>
        <li v-for="(one, index) in versions.data" :key="one.id" class="row" :class="{ chosen: one.version === newer }">
          <button type="button" class="version grow" :aria-pressed="one.version === newer" @click="show(index)">
            <strong>{{ t('version', { version: one.version }) }}</strong>
            <div class="ellipsis" :title="one.reason">{{ one.reason }}</div>
            <div class="muted ellipsis" style="font-size: 12px">
              {{ formatTime(one.published_at) }} {{ nameOf('user', one.published_by_user ?? '') }}
            </div>
          </button>
          <IconButton
            :icon="DownloadOutlined"
            :label="t('exportVersion', { version: one.version })"
            @click="download.run(one.version)"
          />
        </li>
      </ul>
      <div v-if="shown" class="stack" style="min-width: 0">
        <label class="row">
          {{ t('compareWith') }}
          <a-select
            v-model:value="older"
            allow-clear
            style="width: 180px"
            :placeholder="t('noComparison')"
            :options="versionOptions(versions.data).filter(({ value }) => value !== newer)"
          />
        </label>
        <VersionDiff :definition-id="design.id" :newer="shown" :older="older" />
      </div>
    </div>
  </LoadState>
</template>

<style scoped>
.split {
  display: grid;
  grid-template-columns: 270px minmax(0, 1fr);
  gap: 16px;
}
ul {
  max-height: 570px;
  padding: 0;
  margin: 0;
  overflow: auto;
}
li {
  gap: 0;
  border-radius: 8px;
}
.chosen {
  background: var(--primary-soft);
}
.version {
  padding: 8px 0 8px 12px;
  text-align: left;
  cursor: pointer;
  background: none;
  border: 0;
}
@media (max-width: 767px) {
  .split {
    grid-template-columns: minmax(0, 1fr);
  }
  ul {
    max-height: 240px;
  }
}
</style>
