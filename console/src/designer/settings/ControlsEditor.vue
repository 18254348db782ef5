<script setup lang="ts">
/** Policies, material fields and separation of duties. */
import { computed } from 'vue'
import { listOf, objectOf, patched, textOf, type JsonObject } from '@/api/json'
import { conditionText } from '@/graph/conditions'
import { isDefaultCondition } from '@/graph/drawing'
import { FORMS, STRATEGIES } from '@/graph/rules'
import FieldRow from '@/shared/FieldRow.vue'
import { common } from '@/shared/messages'
import ConditionInput from '../controls/ConditionInput.vue'
import { AUTHORITY_EXAMPLE } from '../controls/examples'
import ExpressionInput from '../controls/ExpressionInput.vue'
import ListInput from '../controls/ListInput.vue'
import RulesInput from '../controls/RulesInput.vue'
import SetsInput from '../controls/SetsInput.vue'
import { t as designerText } from '../messages'
import { useStudio } from '../studio'
import MaterialFields from './MaterialFields.vue'
import { t } from './messages'
import { useOptions } from './options'

// Excluding whoever is chosen to decide would exclude everyone who could.
const EXCLUDABLE = STRATEGIES.filter((strategy) => !FORMS[strategy].chosen)

const { nodeOptions } = useStudio()
const { get, set } = useOptions()
const texts = (value: unknown) => listOf(value).map(textOf)
const policies = computed(() => listOf(get('settings.policies')).map(objectOf))
const newPolicy = (): JsonObject => ({
  name: designerText('policy.named', { number: policies.value.length + 1 }),
  when: 'true',
  require: [],
})
</script>

<template>
  <FieldRow :label="t('policies')" :help="t('policies.help')">
    <ListInput
      v-slot="{ item, set: setPolicy }"
      :items="policies"
      :blank="newPolicy"
      :add-label="designerText('policy.add')"
      @change="set('settings.policies', $event)"
    >
      <div class="stack policy">
        <FieldRow v-slot="{ id }" :label="common('name')">
          <a-input
            :id="id"
            :value="textOf(item.name)"
            :maxlength="128"
            @update:value="setPolicy({ ...item, name: $event })"
          />
        </FieldRow>
        <FieldRow
          :label="designerText('policy.when')"
          :help="item.when === 'true' ? designerText('policy.always') : ''"
        >
          <ConditionInput
            :model-value="item.when"
            :always="isDefaultCondition"
            @update:model-value="setPolicy({ ...item, when: $event ?? 'true' })"
          />
        </FieldRow>
        <FieldRow v-slot="{ id }" :label="designerText('policy.require')">
          <a-select
            :id="id"
            mode="multiple"
            option-filter-prop="label"
            :value="texts(item.require)"
            :options="nodeOptions('wf-approval')"
            @change="setPolicy({ ...item, require: $event as string[] })"
          />
        </FieldRow>
        <FieldRow :label="t('authority')" :help="t('authority.help')">
          <ExpressionInput
            :model-value="conditionText(item.authority ?? '')"
            :label="t('authority')"
            :placeholder="AUTHORITY_EXAMPLE"
            @update:model-value="setPolicy(patched(item, { authority: $event || undefined }))"
          />
        </FieldRow>
      </div>
    </ListInput>
  </FieldRow>
  <MaterialFields />
  <FieldRow :label="t('exclude')">
    <RulesInput
      :model-value="texts(get('settings.separation.exclude'))"
      :strategies="EXCLUDABLE"
      @update:model-value="set('settings.separation.exclude', $event)"
    />
  </FieldRow>
  <FieldRow :label="t('distinct')" :help="t('distinct.help')">
    <SetsInput
      :sets="get('settings.separation.distinct')"
      :options="nodeOptions('wf-approval', 'wf-subprocess')"
      :label="t('distinct')"
      :add-label="designerText('addSet')"
      @change="set('settings.separation.distinct', $event)"
    />
  </FieldRow>
</template>

<style scoped>
.policy :deep(.item) {
  padding: 0;
}
</style>
