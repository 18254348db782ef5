<script setup lang="ts">
import { api, type Schemas } from '@/api/client'
import EditingNotice from '@/shared/EditingNotice.vue'
import ExactInput from '@/shared/ExactInput.vue'
import FieldRow from '@/shared/FieldRow.vue'
import { ZONES } from '@/shared/format'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'
import { useNamedRule } from './namedRule'
import { STARTER } from './totals'

const PERIODS = ['month', 'quarter', 'year', 'rolling'] as const

const props = defineProps<{ total?: Schemas['Total']; then: () => Promise<void> }>()

const draftOf = (total?: Schemas['Total']) => ({
  name: total?.name ?? '',
  by: total?.by ?? [],
  period: typeof total?.period === 'number' ? ('rolling' as const) : (total?.period ?? 'quarter'),
  days: (typeof total?.period === 'number' ? total.period : 30) as number | undefined,
  timezone: total ? (total.timezone ?? 'UTC') : Intl.DateTimeFormat().resolvedOptions().timeZone,
})

function put({ name, by, period, days, timezone }: ReturnType<typeof draftOf>, headers: Record<string, string>) {
  const body = { by, timezone, period: period === 'rolling' ? Number(days) : period }
  return api.put('/v1/totals/{name}', { path: { name: name.trim() }, body, headers })
}

const { draft, editing, submit } = useNamedRule({
  kind: 'total',
  rule: props.total,
  draftOf,
  read: ({ name }) => api.get('/v1/totals/{name}', { path: { name } }),
  put,
  reload: props.then,
})
const fields = () => ({
  by: { title: t('by') },
  period: t('period'),
  days: { title: t('days') },
  timezone: { title: t('timezone') },
})
</script>

<template>
  <FormDialog :title="total?.name ?? t('newTotal')" :ok-text="common('save')" :submit="submit">
    <EditingNotice :of="editing" :fields="fields()" />
    <TextRow
      v-if="!total"
      v-model="draft.name"
      name="name"
      :label="common('name')"
      :help="t('totalNameHelp')"
      required
    />
    <FieldRow v-slot="{ id }" name="by" :label="t('by')" :help="t('byHelp')">
      <a-select :id="id" v-model:value="draft.by" mode="tags" :options="[{ value: STARTER, label: t('starter') }]" />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('period')">
      <a-select
        :id="id"
        v-model:value="draft.period"
        :options="PERIODS.map((value) => ({ value, label: t(`period.${value}`) }))"
      />
    </FieldRow>
    <FieldRow v-if="draft.period === 'rolling'" v-slot="{ id }" :label="t('days')" required>
      <ExactInput
        :id="id"
        :model-value="draft.days"
        whole
        required
        :min="1"
        :max="366"
        @update:model-value="draft.days = $event as number | undefined"
      />
    </FieldRow>
    <FieldRow v-slot="{ id }" name="timezone" :label="t('timezone')">
      <a-select :id="id" v-model:value="draft.timezone" show-search :options="ZONES" />
    </FieldRow>
  </FormDialog>
</template>
