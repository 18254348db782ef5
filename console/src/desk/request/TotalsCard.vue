<script setup lang="ts">
import type { Schemas } from '@/api/client'
import { exact } from '@/api/json'
import DataView from '@/forms/DataView.vue'
import SectionCard from '@/shared/SectionCard.vue'
import { t } from './messages'

type Standing = Schemas['TotalStanding']

defineProps<{ totals: Standing[] }>()

const isOver = ({ remaining }: Standing) => String(remaining).startsWith('-')
const figures = ({ amount, sum, limit, remaining }: Standing) => ({
  amount,
  sum,
  ...(limit !== null && { limit, remaining: exact(String(remaining).replace('-', '')) }),
})

function schemaOf(total: Standing) {
  const column = (title: string) => ({ title, type: 'number' })
  const remaining = column(t(isOver(total) ? 'total.over' : 'total.remaining'))
  const [amount, sum, limit] = (['amount', 'sum', 'limit'] as const).map((name) => column(t(`total.${name}`)))
  return { properties: { amount, sum, limit, remaining } }
}
</script>

<template>
  <SectionCard :title="t('totals')">
    <div v-for="total in totals" :key="total.name" class="stack" :class="{ over: isOver(total) }" style="gap: 6px">
      <strong>{{ total.name }}</strong>
      <DataView :data="figures(total)" :schema="schemaOf(total)" />
    </div>
    <span class="muted" style="font-size: 12px">{{ t('totalsHelp') }}</span>
  </SectionCard>
</template>

<style scoped>
.over :deep(dl > :last-child dd) {
  font-weight: 600;
  color: var(--danger);
}
</style>
