<script setup lang="ts">
import { shallowRef } from 'vue'
import { api, type Schemas } from '@/api/client'
import { can } from '@/session/session'
import ListTable from '@/shared/ListTable.vue'
import { usePages } from '@/shared/loading'
import { common } from '@/shared/messages'
import TablePage from '@/shared/TablePage.vue'
import CalendarDialog from './CalendarDialog.vue'
import { t } from './messages'

const calendars = usePages((cursor) => api.get('/v1/calendars', { query: { cursor } }))
const editing = shallowRef<{ calendar?: Schemas['CalendarView'] }>()
const editable = can('workflows:definitions:publish')
</script>

<template>
  <TablePage :title="t('calendars')" :subtitle="t('calendarsHelp')" :of="calendars" :empty="t('noCalendars')">
    <template v-if="editable" #actions>
      <a-button type="primary" @click="editing = {}">{{ t('newCalendar') }}</a-button>
    </template>
    <ListTable
      :rows="calendars.data"
      :row-key="(row) => row.name"
      :columns="{ name: common('name'), timezone: t('timezone'), country: t('country'), notes: t('notes') }"
    >
      <template #country="{ row }">{{ [row.country, row.subdivision].filter(Boolean).join('-') || '—' }}</template>
      <template #notes="{ row }">
        {{ row.years_without_data.length ? t('noData', { years: row.years_without_data.join(', ') }) : '—' }}
      </template>
      <template v-if="editable" #actions="{ row }">
        <a-button size="small" @click="editing = { calendar: row }">{{ common('edit') }}</a-button>
      </template>
    </ListTable>
    <template #dialogs>
      <CalendarDialog v-if="editing" v-bind="editing" :then="calendars.reload" @close="editing = undefined" />
    </template>
  </TablePage>
</template>
