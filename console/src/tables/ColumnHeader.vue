<script setup lang="ts" generic="Type extends Output['type']">
import { DeleteOutlined } from '@ant-design/icons-vue'
import { useFeedback } from '@/shared/feedback'
import IconButton from '@/shared/IconButton.vue'
import { common } from '@/shared/messages'
import type { Output } from './content'
import { t } from './messages'

const props = defineProps<{ name: string; type: Type; types: readonly Type[]; label: string; removable: boolean }>()
const emit = defineEmits<{ change: [name: string, type: Type]; remove: [] }>()
const { confirm } = useFeedback()

async function remove() {
  if (await confirm({ title: t('removeColumnAsk', { column: props.name }), okText: common('remove'), danger: true }))
    emit('remove')
}
</script>

<template>
  <div class="stack" style="gap: 4px">
    <a-input class="mono" :value="name" :aria-label="label" @update:value="emit('change', $event, type)" />
    <div class="row" style="gap: 2px">
      <a-select
        class="grow"
        size="small"
        :value="type"
        :aria-label="t('typeOf', { column: name })"
        :options="types.map((value) => ({ value, label: t.or(`type.${value}`, value) }))"
        @change="emit('change', name, $event as Type)"
      />
      <IconButton
        v-if="removable"
        :icon="DeleteOutlined"
        :label="t('removeColumn', { column: name })"
        @click="remove"
      />
    </div>
  </div>
</template>
