<script setup lang="ts">
import { computed } from 'vue'
import { listOf, objectOf, textOf } from '@/api/json'
import FieldRow from '@/shared/FieldRow.vue'
import NameSelect from '../controls/NameSelect.vue'
import TypeInput from '../controls/TypeInput.vue'
import { fieldOptions } from '../fields'
import { t as designerText } from '../messages'
import { useStudio } from '../studio'
import { t } from './messages'
import { useOptions } from './options'

const { fields } = useStudio()
const { get, set } = useOptions()
const source = computed(() => textOf(get('body.output.reference.source')) || 'none')
const path = computed(() => listOf(get('body.output.reference.path')).map(textOf).join('.'))

/** The output and its type go together, and the type follows the field where that is known. */
function refer(from: string, field = '') {
  const type = fields.value.find((one) => one.path === field)?.type.replace(/^date.*/, 'string')
  const kind = field ? type?.toUpperCase() : textOf(get('input_type.kind')) || 'OBJECT'
  const output = { kind: 'REFERENCE', reference: { source: from, path: field ? field.split('.') : [] } }
  const stated = get('body.output_type')
  const keepsType = stated && (field === path.value || !kind)
  set('body', from === 'none' ? undefined : { output, output_type: keepsType ? stated : { kind: kind || 'STRING' } })
}
</script>

<template>
  <FieldRow v-slot="{ id }" :label="t('output')" :help="t('output.help')">
    <a-select
      :id="id"
      :value="source"
      :options="
        (['none', 'data', 'input'] as const).map((value) => ({ value, label: designerText(`output.${value}`) }))
      "
      @change="refer(String($event), path)"
    />
    <NameSelect
      v-if="source !== 'none'"
      :model-value="path"
      :options="fieldOptions(fields)"
      :placeholder="designerText('output.whole')"
      :aria-label="designerText('output.field')"
      @update:model-value="refer(source, $event)"
    />
  </FieldRow>
  <FieldRow v-if="source !== 'none'" v-slot="{ id }" :label="t('output_type')">
    <TypeInput
      :id="id"
      :model-value="objectOf(get('body.output_type'))"
      @update:model-value="set('body.output_type', $event)"
    />
  </FieldRow>
</template>
