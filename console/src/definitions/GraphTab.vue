<script setup lang="ts">
import type { Schemas } from '@/api/client'
import GraphViewer from '@/graph/GraphViewer.vue'

defineProps<{ design: Schemas['Design'] }>()
</script>

<template>
  <GraphViewer :graph="design.definitionJson" height="max(420px, 100vh - 270px)" />
</template>
