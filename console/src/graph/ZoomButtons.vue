<script setup lang="ts">
import { ExpandOutlined, MinusOutlined, PlusOutlined } from '@ant-design/icons-vue'

import IconButton from '@/shared/IconButton.vue'

import type { Canvas } from './canvas'
import { t } from './messages'

defineProps<{ canvas: Canvas }>()
</script>

<template>
  <div class="zoom">
    <IconButton :icon="MinusOutlined" :label="t('zoomOut')" @click="canvas.zoom(-0.2)" />
    <IconButton :icon="PlusOutlined" :label="t('zoomIn')" @click="canvas.zoom(0.2)" />
    <IconButton :icon="ExpandOutlined" :label="t('fit')" @click="canvas.fit()" />
  </div>
</template>

<style scoped>
.zoom {
  position: absolute;
  right: 12px;
  bottom: 12px;
  padding: 2px;
  background: #fff;
  border: 1px solid var(--line);
  border-radius: 8px;
}
</style>
