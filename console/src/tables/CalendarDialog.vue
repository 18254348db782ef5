<script setup lang="ts">
import { api, type Schemas } from '@/api/client'
import EditingNotice from '@/shared/EditingNotice.vue'
import FieldRow from '@/shared/FieldRow.vue'
import { ZONES } from '@/shared/format'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import { t } from './messages'
import { useNamedRule } from './namedRule'

const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const
const DATES = ['holidays', 'workdays'] as const

const props = defineProps<{ calendar?: Schemas['CalendarView']; then: () => Promise<void> }>()

function draftOf(calendar?: Schemas['CalendarView']) {
  const usual = (index: number) => (index < 5 ? '09:00-17:00' : '')
  const hours = DAYS.map((day, index) => [day, calendar ? (calendar.hours[day]?.join(', ') ?? '') : usual(index)])
  return {
    name: calendar?.name ?? '',
    timezone: calendar?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    country: calendar?.country ?? '',
    subdivision: calendar?.subdivision ?? '',
    holidays: calendar?.holidays.join('\n') ?? '',
    workdays: calendar?.workdays.join('\n') ?? '',
    ...(Object.fromEntries(hours) as Record<(typeof DAYS)[number], string>),
  }
}

const partsOf = (text: string) => text.split(/[\s,;，；、]+/).filter(Boolean)
/** Takes "9:00 – 17:00" too. */
const hoursOf = (text: string) => partsOf(text.replace(/\s*[-–~]\s*/g, '-').replace(/(?<![\d:])(\d:)/g, '0$1'))

function put(draft: ReturnType<typeof draftOf>, headers: Record<string, string>) {
  const body = {
    timezone: draft.timezone,
    country: draft.country.trim().toUpperCase() || null,
    subdivision: draft.subdivision.trim() || null,
    hours: Object.fromEntries(DAYS.map((day) => [day, hoursOf(draft[day])] as const).filter(([, all]) => all.length)),
    holidays: partsOf(draft.holidays),
    workdays: partsOf(draft.workdays),
  }
  return api.put('/v1/calendars/{name}', { path: { name: draft.name.trim() }, body, headers })
}

const { draft, editing, submit } = useNamedRule({
  kind: 'calendar',
  rule: props.calendar,
  draftOf,
  read: ({ name }) => api.get('/v1/calendars/{name}', { path: { name } }),
  put,
  reload: props.then,
})
const fields = () =>
  Object.fromEntries([
    ...(['timezone', 'country', 'subdivision', ...DATES] as const).map((key) => [key, { title: t(key) }] as const),
    ...DAYS.map((day) => [day, { title: t(`day.${day}`) }] as const),
  ])
</script>

<template>
  <FormDialog :title="calendar?.name ?? t('newCalendar')" :ok-text="common('save')" :submit="submit">
    <EditingNotice :of="editing" :fields="fields()" />
    <TextRow v-if="!calendar" v-model="draft.name" name="name" :label="common('name')" required />
    <FieldRow v-slot="{ id }" name="timezone" :label="t('timezone')">
      <a-select :id="id" v-model:value="draft.timezone" show-search :options="ZONES" />
    </FieldRow>
    <div class="pairs">
      <TextRow v-model="draft.country" name="country" :label="t('country')" :help="t('countryHelp')" />
      <TextRow v-model="draft.subdivision" name="subdivision" :label="t('subdivision')" />
    </div>
    <div class="muted">{{ t('hoursHelp') }}</div>
    <div class="pairs">
      <TextRow v-for="day in DAYS" :key="day" v-model="draft[day]" :label="t(`day.${day}`)" />
    </div>
    <div class="pairs">
      <TextRow v-for="key in DATES" :key="key" v-model="draft[key]" :label="t(key)" :help="t('datesHelp')" multiline />
    </div>
  </FormDialog>
</template>

<style scoped>
.pairs {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 12px;
}
</style>
