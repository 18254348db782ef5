<script setup lang="ts">
/** The keys that ask for no behaviour: the description, and any `x-` key that a file brought. */
import { computed } from 'vue'
import { stringifyJson, textOf, type JsonObject } from '@/api/json'
import FieldRow from '@/shared/FieldRow.vue'
import { t } from './messages'

const props = defineProps<{ data: JsonObject }>()
defineEmits<{ set: [key: string, value: string | undefined] }>()
const extras = computed(() => Object.entries(props.data).filter(([key]) => key.startsWith('x-')))
</script>

<template>
  <FieldRow v-slot="{ id }" :label="t('description')">
    <a-textarea
      :id="id"
      :value="textOf(data.description)"
      :auto-size="{ minRows: 2 }"
      @update:value="$emit('set', 'description', $event || undefined)"
    />
  </FieldRow>
  <FieldRow v-for="[key, value] in extras" :key="key" v-slot="{ id }" :label="key">
    <a-input v-if="typeof value === 'string'" :id="id" :value="value" @update:value="$emit('set', key, $event)" />
    <code v-else class="ellipsis">{{ stringifyJson(value) }}</code>
  </FieldRow>
</template>
