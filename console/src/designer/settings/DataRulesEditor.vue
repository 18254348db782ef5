<script setup lang="ts">
/** Computed fields, validations, unique fields and totals. */
import { listOf, objectOf, textOf, type JsonObject } from '@/api/json'
import { conditionText } from '@/graph/conditions'
import FieldRow from '@/shared/FieldRow.vue'
import TextRow from '@/shared/TextRow.vue'
import ExpressionInput from '../controls/ExpressionInput.vue'
import ListInput from '../controls/ListInput.vue'
import MappingInput from '../controls/MappingInput.vue'
import SetsInput from '../controls/SetsInput.vue'
import { fieldOptions } from '../fields'
import { useStudio } from '../studio'
import { t } from './messages'
import { useOptions } from './options'

const { catalog, fields } = useStudio()
const { get, set } = useOptions()
</script>

<template>
  <FieldRow group :label="t('computed')" :help="t('computed.help')">
    <MappingInput
      :model-value="objectOf(get('settings.computed'))"
      :add-label="t('computed.add')"
      @update:model-value="set('settings.computed', $event)"
    />
  </FieldRow>
  <FieldRow group :label="t('totals')" :help="t('totals.help')">
    <MappingInput
      :model-value="objectOf(get('settings.totals'))"
      :choices="catalog.totals()"
      :name-label="t('totals.name')"
      :add-label="t('totals.add')"
      @update:model-value="set('settings.totals', $event)"
    />
  </FieldRow>
  <FieldRow group :label="t('validations')" :help="t('validations.help')">
    <ListInput
      v-slot="{ item, set: setCheck }"
      :items="listOf(get('settings.validations')).map(objectOf)"
      :blank="(): JsonObject => ({ check: '', message: '' })"
      :add-label="t('validations.add')"
      @change="set('settings.validations', $event)"
    >
      <div class="stack" style="gap: 6px">
        <ExpressionInput
          :model-value="conditionText(item.check ?? '')"
          :label="t('check')"
          placeholder='$total.spend <= lookup("budgets").limit'
          @update:model-value="setCheck({ ...item, check: $event })"
        />
        <TextRow
          :model-value="textOf(item.message)"
          :label="t('message')"
          :maxlength="512"
          @update:model-value="setCheck({ ...item, message: $event })"
        />
      </div>
    </ListInput>
  </FieldRow>
  <FieldRow group :label="t('unique')" :help="t('unique.help')">
    <SetsInput
      open-ended
      :sets="get('settings.unique')"
      :options="fieldOptions(fields)"
      :label="t('unique.fields')"
      :add-label="t('unique.add')"
      @change="set('settings.unique', $event)"
    />
  </FieldRow>
</template>
