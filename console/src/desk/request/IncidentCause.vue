<script setup lang="ts">
import type { Schemas } from '@/api/client'
import { describe } from '@/wording/describe'
import { t } from './messages'

defineProps<{ incident: Schemas['Incident'] }>()
</script>

<template>
  <div>{{ t.or(`incident.${incident.code}`, t('incident.other')) }}</div>
  <div class="muted" style="font-size: 12px">{{ describe(incident) }}</div>
</template>
