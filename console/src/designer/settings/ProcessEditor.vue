<script setup lang="ts">
/** What belongs to the whole definition. */
import { computed } from 'vue'
import { listOf, objectOf, textOf } from '@/api/json'
import tables from '@/graph/tables.json'
import FieldRow from '@/shared/FieldRow.vue'
import { ZONES } from '@/shared/format'
import { common } from '@/shared/messages'
import DurationInput from '../controls/DurationInput.vue'
import NameSelect from '../controls/NameSelect.vue'
import TypeInput from '../controls/TypeInput.vue'
import { fieldOptions } from '../fields'
import { t as designerText } from '../messages'
import { useStudio } from '../studio'
import ControlsEditor from './ControlsEditor.vue'
import DataRulesEditor from './DataRulesEditor.vue'
import FoldedSection from './FoldedSection.vue'
import { t } from './messages'
import { useOptions } from './options'
import OutputEditor from './OutputEditor.vue'
import StrayKeys from './StrayKeys.vue'

const FAILURE = tables.specification.failure_policy
const CONTROLS = ['policies', 'material_fields', 'separation']
const DATA_RULES = ['computed', 'totals', 'validations', 'unique']

const { draft, edit, catalog, fields } = useStudio()
const { get, set } = useOptions()

const settings = computed(() => objectOf(get('settings')))
const template = computed(() => textOf(settings.value.title_template))
const placeholders = computed(() => [
  { value: '$starter.name', label: designerText('starterName') },
  ...fieldOptions(fields.value),
])
const insert = (field: unknown) => set('settings.title_template', `${template.value}{${String(field)}}`)
const others = (object: object, known: object) => Object.keys(object).filter((key) => !Object.hasOwn(known, key))
</script>

<template>
  <StrayKeys
    :keys="others(draft.options, tables.specification)"
    :data="draft.options"
    @remove="set($event, undefined)"
  />
  <StrayKeys
    :keys="others(settings, tables.settings)"
    :data="settings"
    @remove="set(`settings.${$event}`, undefined)"
  />
  <FieldRow v-slot="{ id }" :label="common('name')">
    <a-input :id="id" :value="draft.name" :maxlength="256" @update:value="edit({ name: $event }, 'name')" />
  </FieldRow>
  <FieldRow v-slot="{ id }" :label="t('description')">
    <a-textarea
      :id="id"
      :value="draft.description"
      :maxlength="1024"
      :auto-size="{ minRows: 2 }"
      @update:value="edit({ description: $event }, 'description')"
    />
  </FieldRow>
  <FieldRow v-slot="{ id }" :label="t('category')">
    <a-select
      :id="id"
      allow-clear
      :value="draft.category ?? undefined"
      :options="catalog.categories()"
      @change="edit({ category: textOf($event) || null })"
    />
  </FieldRow>
  <FieldRow v-slot="{ id }" :label="t('input_type')">
    <TypeInput
      :id="id"
      input
      :model-value="objectOf(get('input_type'))"
      @update:model-value="set('input_type', $event)"
    />
  </FieldRow>
  <FieldRow v-slot="{ id }" :label="t('title_template')">
    <a-input :id="id" :value="template" :maxlength="512" @update:value="set('settings.title_template', $event)" />
    <a-select
      :value="null as never"
      :options="placeholders"
      :placeholder="designerText('insertField')"
      :aria-label="designerText('insertField')"
      @change="insert"
    />
  </FieldRow>
  <FieldRow
    v-slot="{ id }"
    :label="t('number_format')"
    :help="t('number_format.help', { example: 'PR-{year}-{seq:5}' })"
  >
    <a-input
      :id="id"
      :value="textOf(settings.number_format)"
      :maxlength="64"
      @update:value="set('settings.number_format', $event)"
    />
  </FieldRow>
  <FieldRow v-slot="{ id }" :label="t('summary_fields')" :help="t('summary_fields.help')">
    <a-select
      :id="id"
      mode="tags"
      option-filter-prop="label"
      :value="listOf(settings.summary_fields).map(textOf)"
      :options="fieldOptions(fields)"
      @change="set('settings.summary_fields', $event)"
    />
  </FieldRow>
  <FoldedSection :title="t('section.data')" :in-use="DATA_RULES.some((key) => key in settings)">
    <DataRulesEditor />
  </FoldedSection>
  <FoldedSection :title="designerText('section.controls')" :in-use="CONTROLS.some((key) => key in settings)">
    <ControlsEditor />
  </FoldedSection>
  <FoldedSection
    :title="designerText('section.running')"
    :in-use="Boolean(get('timeout_ms') ?? get('failure_policy') ?? settings.timezone ?? settings.calendar)"
  >
    <FieldRow v-slot="{ id }" :label="t('timeout_ms')" :help="t('timeout_ms.help')">
      <DurationInput
        :id="id"
        unit="ms"
        :model-value="Number(get('timeout_ms') ?? 0) || undefined"
        @update:model-value="set('timeout_ms', $event)"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('failure_policy')">
      <a-select
        :id="id"
        :value="textOf(get('failure_policy')) || FAILURE.default"
        :options="FAILURE.choices.map((value) => ({ value, label: t.or(`failure_policy.${value}`, value) }))"
        @change="set('failure_policy', $event === FAILURE.default ? undefined : $event)"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('calendar')" :help="t('calendar.help')">
      <NameSelect
        :id="id"
        :model-value="textOf(settings.calendar)"
        :options="catalog.calendars()"
        @update:model-value="set('settings.calendar', $event)"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('timezone')">
      <NameSelect
        :id="id"
        :model-value="textOf(settings.timezone)"
        :options="ZONES"
        @update:model-value="set('settings.timezone', $event)"
      />
    </FieldRow>
  </FoldedSection>
  <FoldedSection :title="t('output')" :in-use="Boolean(get('body.output'))"><OutputEditor /></FoldedSection>
</template>
