<script setup lang="ts">
import { computed } from 'vue'

import { isExact, type Json } from '@/api/json'
import {
  bent,
  dataOf,
  findCell,
  idOf,
  isDefaultCondition,
  isGateway,
  labelled,
  labelOf,
  nodeAt,
  verticesOf,
  type Cell,
} from '@/graph/drawing'
import ExactInput from '@/shared/ExactInput.vue'
import FieldRow from '@/shared/FieldRow.vue'

import { isOtherwise, withCondition } from '../branches'
import ConditionInput from '../controls/ConditionInput.vue'
import { canLink, canReject, changed, relinked, withData } from '../edits'
import { t as designerText } from '../messages'
import { useStudio } from '../studio'
import FoldedSection from './FoldedSection.vue'
import { t } from './messages'
import NoteFields from './NoteFields.vue'
import StrayKeys from './StrayKeys.vue'
import { isFreeKey } from './table'

const props = defineProps<{ edge: Cell }>()
const { drawing, draw, effective, titleOf, nodeOptions } = useStudio()

const edgeId = computed(() => idOf(props.edge))
const data = computed(() => dataOf(props.edge))
const from = computed(() => nodeAt(props.edge, 'source'))
const to = computed(() => nodeAt(props.edge, 'target'))
const source = computed(() => findCell(drawing.value.nodes, from.value))
const heeded = computed<Record<string, boolean>>(() => ({
  edgeType: canReject(source.value),
  condition: isGateway(source.value),
  order: isGateway(source.value) || source.value?.shape === 'wf-parallel',
}))
const stray = computed(() => {
  const saysNothing = (key: string) =>
    data.value[key] === null ||
    (key === 'edgeType' && data.value[key] === 0) ||
    (key === 'condition' && isOtherwise(props.edge))
  return Object.keys(data.value).filter((key) => !isFreeKey(key) && heeded.value[key] !== true && !saysNothing(key))
})
// The default branch needs no order, and shows one only if an import gave it one.
const isLast = computed(() => {
  const saved = findCell(effective.value.drawing.edges, edgeId.value)
  return heeded.value.condition && isOtherwise(props.edge) && dataOf(saved).order === undefined
})
const targets = computed(() =>
  nodeOptions().filter(({ value }) => canLink(drawing.value, { source: from.value, target: value }, edgeId.value)),
)

const change = (topic: string, how: (edge: Cell) => Cell) =>
  draw(changed(drawing.value, edgeId.value, how), `${edgeId.value}:${topic}`)
const set = (key: string, value: Json | undefined) => change(key, (edge) => withData(edge, { [key]: value }))
</script>

<template>
  <StrayKeys :keys="stray" :data="data" @remove="set($event, undefined)" />
  <FieldRow v-slot="{ id }" :label="designerText('leadsTo', { title: titleOf(from) })">
    <a-select
      :id="id"
      show-search
      option-filter-prop="label"
      :value="to"
      :options="targets"
      @change="draw(relinked(drawing, edgeId, { source: from, target: String($event) }))"
    />
  </FieldRow>
  <FieldRow v-if="heeded.edgeType" v-slot="{ id }" :label="t('edgeType')">
    <a-select
      :id="id"
      :value="Number(data.edgeType ?? 0)"
      :options="([0, 1, 2] as const).map((value) => ({ value, label: t(`edgeType.${value}`) }))"
      @change="set('edgeType', Number($event) || undefined)"
    />
  </FieldRow>
  <FieldRow v-if="heeded.condition" :label="t('condition')" :help="isOtherwise(edge) ? t('condition.help') : ''">
    <ConditionInput
      :model-value="data.condition"
      :always="isDefaultCondition"
      @update:model-value="draw(withCondition(drawing, edge, $event), `${edgeId}:condition`)"
    />
  </FieldRow>
  <FieldRow v-if="heeded.order && !isLast" v-slot="{ id }" :label="t('order')" :help="t('order.help')">
    <ExactInput
      :id="id"
      whole
      :model-value="isExact(data.order) ? data.order : undefined"
      @update:model-value="set('order', $event)"
    />
  </FieldRow>
  <FieldRow v-slot="{ id }" :label="t('label')">
    <a-input :id="id" :value="labelOf(edge)" @update:value="change('label', (one) => labelled(one, $event))" />
  </FieldRow>
  <a-button v-if="verticesOf(edge).length" @click="change('straighten', (one) => bent(one, []))">
    {{ designerText('straighten') }}
  </a-button>
  <FoldedSection :title="t('section.notes')" :in-use="Boolean(data.description)">
    <NoteFields :data="data" @set="set" />
  </FoldedSection>
</template>
