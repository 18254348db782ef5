<script setup lang="ts">
/** Builds a form's JSON Schema field by field, beside a preview that can be tried out. */
import { ref, shallowRef, useTemplateRef, watch } from 'vue'
import { objectOf, type JsonObject } from '@/api/json'
import { boxesAreValid } from '@/shared/validity'
import FieldList from './editor/FieldList.vue'
import { provideNaming } from './editor/naming'
import JsonInput from './inputs/JsonInput.vue'
import { t } from './messages'
import { fieldsOf, flattened, withDefaults } from './schema'
import SchemaForm from './SchemaForm.vue'

const schema = defineModel<JsonObject>({ default: () => ({}) })

/** `rename` follows the update that holds the new name. A table's rows add no step to a path. */
const emit = defineEmits<{ rename: [from: string[], to: string[]] }>()
provideNaming((from, to) => emit('rename', from, to))

const boxes = useTemplateRef('boxes')
/** Whether all that was typed is in the schema. Otherwise the first box that is not says why. */
const validate = () => boxesAreValid(boxes.value)
defineExpose({ validate })

const asJson = ref(false)
const preview = useTemplateRef('preview')
const sample = shallowRef<JsonObject>({})
const fits = ref(false)

watch(schema, (now) => (sample.value = withDefaults(flattened(now))), { immediate: true })
watch(sample, () => (fits.value = false))

async function tryOut() {
  fits.value = (await preview.value?.validate()) ?? false
}
</script>

<template>
  <div class="editor">
    <section ref="boxes" class="stack" :aria-label="t('fields')">
      <div class="row">
        <strong class="grow">{{ t('fields') }}</strong>
        <a-checkbox :checked="asJson" @update:checked="validate() && (asJson = $event)">{{ t('asJson') }}</a-checkbox>
      </div>
      <JsonInput
        v-if="asJson"
        object
        :aria-label="t('schema')"
        :min-rows="16"
        :model-value="schema"
        @update:model-value="schema = objectOf($event)"
      />
      <FieldList v-else v-model="schema" />
    </section>
    <section class="stack" :aria-label="t('preview')">
      <strong>{{ t('preview') }}</strong>
      <div class="preview stack">
        <template v-if="fieldsOf(flattened(schema)).length">
          <SchemaForm ref="preview" v-model="sample" :schema="schema" />
          <div class="row">
            <a-button @click="tryOut">{{ t('tryOut') }}</a-button>
            <span role="status" style="color: var(--success)">{{ fits ? t('fits') : '' }}</span>
          </div>
        </template>
        <span v-else class="muted">{{ t('noFields') }}</span>
      </div>
    </section>
  </div>
</template>

<style scoped>
.editor {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 360px), 1fr));
  gap: 20px;
  align-items: start;
}
.preview {
  padding: 16px;
  background: #fafbfc;
  border: 1px solid var(--line);
  border-radius: 8px;
}
</style>
