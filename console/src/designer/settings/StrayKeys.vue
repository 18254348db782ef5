<script setup lang="ts">
import { DeleteOutlined } from '@ant-design/icons-vue'

import { stringifyJson, type JsonObject } from '@/api/json'
import IconButton from '@/shared/IconButton.vue'
import { common } from '@/shared/messages'

import { t } from '../messages'

defineProps<{ keys: string[]; data: JsonObject }>()
defineEmits<{ remove: [key: string] }>()
</script>

<template>
  <a-alert v-if="keys.length" type="warning" :message="t('stray')">
    <template #description>
      <div v-for="key in keys" :key="key" class="row">
        <span class="grow mono ellipsis">{{ key }}: {{ stringifyJson(data[key]) }}</span>
        <IconButton :icon="DeleteOutlined" :label="`${common('remove')} ${key}`" @click="$emit('remove', key)" />
      </div>
    </template>
  </a-alert>
</template>
