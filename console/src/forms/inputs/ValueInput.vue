<script setup lang="ts">
/** The box for one value. An emptied box gives undefined. */
import { computed, inject } from 'vue'
import { isExact, listOf, objectOf, textOf, type Json, type JsonObject } from '@/api/json'
import FilesInput from '@/files/FilesInput.vue'
import { t as files } from '@/files/messages'
import DirectorySelect from '@/shared/DirectorySelect.vue'
import ExactInput from '@/shared/ExactInput.vue'
import { same } from '@/shared/merging'
import { common } from '@/shared/messages'
import { t } from '../messages'
import { choicesOf, kindOf } from '../schema'
import { WITHOUT_UPLOADS } from '../uploads'
import AnyInput from './AnyInput.vue'
import TimeInput from './TimeInput.vue'

const props = defineProps<{ id: string; schema: JsonObject; disabled?: boolean; invalid?: boolean }>()
const value = defineModel<Json>()

const withoutUploads = inject(WITHOUT_UPLOADS, false)
const kind = computed(() => kindOf(props.schema))
const several = computed(() => props.schema.type === 'array' || listOf(props.schema.type).includes('array'))
const box = computed(() => ({
  id: props.id,
  disabled: props.disabled,
  status: props.invalid ? ('error' as const) : undefined,
}))
const text = computed({ get: () => textOf(value.value), set: (typed) => (value.value = typed || undefined) })

const picked = computed({
  get: () => (several.value ? listOf(value.value) : (value.value ?? null) === null ? [] : [value.value as Json]),
  set: (items) => (value.value = several.value && items.length ? items : items[0]),
})
const choices = computed(() => choicesOf(several.value ? objectOf(props.schema.items) : props.schema))
const chosen = computed(() =>
  picked.value.map((one) => choices.value.findIndex((choice) => same(choice.value, one))).filter((index) => index >= 0),
)
const choose = (indexes: unknown) => (picked.value = [indexes ?? []].flat().map((i) => choices.value[Number(i)]!.value))
</script>

<template>
  <ExactInput
    v-if="kind === 'number' || kind === 'integer'"
    v-bind="box"
    :model-value="isExact(value) ? value : undefined"
    @update:model-value="value = $event"
  />
  <a-radio-group v-else-if="kind === 'boolean'" v-model:value="value" :name="id" :disabled="disabled">
    <a-radio :value="true">{{ common('yes') }}</a-radio>
    <a-radio :value="false">{{ common('no') }}</a-radio>
  </a-radio-group>
  <a-select
    v-else-if="kind === 'choice' || kind === 'choices'"
    v-bind="box"
    allow-clear
    show-search
    option-filter-prop="label"
    :mode="several ? 'multiple' : undefined"
    :placeholder="t('choose')"
    :value="several ? chosen : chosen[0]"
    :options="choices.map(({ label }, index) => ({ label, value: index }))"
    @change="choose"
  />
  <DirectorySelect
    v-else-if="kind.startsWith('user') || kind.startsWith('department')"
    v-bind="box"
    :kind="kind.startsWith('user') ? 'user' : 'dept'"
    :single="!several"
    :model-value="picked.map(textOf)"
    @update:model-value="picked = $event"
  />
  <div v-else-if="kind.startsWith('attachment')">
    <FilesInput
      :id="id"
      :single="!several"
      :disabled="disabled || withoutUploads"
      :model-value="picked.map(textOf)"
      @update:model-value="picked = $event"
    />
    <span v-if="withoutUploads" class="muted">{{ files('onlyInRequests') }}</span>
  </div>
  <a-textarea
    v-else-if="kind === 'multiline'"
    v-model:value="text"
    v-bind="box"
    :auto-size="{ minRows: 3, maxRows: 12 }"
  />
  <TimeInput v-else-if="kind === 'date-time'" v-model="text" v-bind="box" />
  <AnyInput v-else-if="kind === 'any'" :id="id" v-model="value" :disabled="disabled" />
  <a-input v-else v-model:value="text" v-bind="box" :type="kind === 'date' || kind === 'email' ? kind : 'text'" />
</template>
