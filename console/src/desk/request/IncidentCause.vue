<script setup lang="ts">
import type { Schemas } from '@/api/client'
import { t } from './messages'

defineProps<{ incident: Schemas['Incident'] }>()
</script>

<template>
  <div>{{ t.or(`incident.${incident.code}`, incident.code) }}</div>
  <div class="muted" lang="en" style="font-size: 12px">{{ incident.message }}</div>
</template>
