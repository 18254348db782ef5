<script setup lang="ts">
import { computed } from 'vue'
import { textOf, type Json } from '@/api/json'
import { dataOf, findCell, idOf, type Cell } from '@/graph/drawing'
import { t as graphText } from '@/graph/messages'
import { shapeOf } from '@/graph/shapes'
import FieldRow from '@/shared/FieldRow.vue'
import { changed } from '../edits'
import { t as designerText } from '../messages'
import { useStudio } from '../studio'
import FoldedSection from './FoldedSection.vue'
import { t } from './messages'
import NodeExits from './NodeExits.vue'
import NoteFields from './NoteFields.vue'
import SettingField from './SettingField.vue'
import StrayKeys from './StrayKeys.vue'
import { offeredSettings, strayKeys, withSetting, type Section } from './table'

const FOLDED = ['people', 'decision', 'fields', 'time', 'hooks'] as const

const props = defineProps<{ node: Cell }>()
const { drawing, draw, effective } = useStudio()

const nodeId = computed(() => idOf(props.node))
const shape = computed(() => shapeOf(props.node))
const data = computed(() => dataOf(props.node))
const offered = computed(() => offeredSettings(shape.value, data.value))
const shownIn = (section: Section) => offered.value.filter((one) => one.section === section)
const stray = computed(() => strayKeys(shape.value, dataOf(findCell(effective.value.drawing.nodes, nodeId.value))))
const hint = computed(() => designerText.or(`hint.${shape.value}`, ''))

function set(key: string, value: Json | undefined) {
  const next = changed(drawing.value, nodeId.value, (node) => ({
    ...node,
    data: withSetting(shape.value, dataOf(node), key, value),
  }))
  draw(next, `${nodeId.value}:${key}`)
}
</script>

<template>
  <p v-if="hint" class="muted" style="margin: 0">{{ hint }}</p>
  <StrayKeys :keys="stray" :data="data" @remove="set($event, undefined)" />
  <FieldRow v-slot="{ id }" :label="t('title')">
    <a-input
      :id="id"
      :value="textOf(data.title)"
      :placeholder="graphText(shape)"
      :maxlength="128"
      @update:value="set('title', $event)"
    />
  </FieldRow>
  <SettingField
    v-for="one in shownIn('main')"
    :key="one.key"
    :shape="shape"
    :setting="one"
    :data="data"
    :node-id="nodeId"
    @set="set(one.key, $event)"
  />
  <NodeExits v-if="shape !== 'wf-end'" :node="node" />
  <template v-for="section in FOLDED" :key="section">
    <FoldedSection
      v-if="shownIn(section).length"
      :title="t(`section.${section}`)"
      :in-use="shownIn(section).some((one) => (data[one.key] ?? null) !== null)"
    >
      <SettingField
        v-for="one in shownIn(section)"
        :key="one.key"
        :shape="shape"
        :setting="one"
        :data="data"
        :node-id="nodeId"
        @set="set(one.key, $event)"
      />
    </FoldedSection>
  </template>
  <FoldedSection :title="t('section.notes')" :in-use="Boolean(data.description)">
    <NoteFields :data="data" @set="set" />
  </FoldedSection>
</template>
