/** The filters of the lists, which live in the address. */
import { refDebounced } from '@vueuse/core'
import dayjs from 'dayjs'
import { computed, reactive } from 'vue'
import type { Schemas } from '@/api/client'
import { useFilter } from '@/shared/listState'

export const STATUSES = ['running', 'approved', 'rejected', 'cancelled', 'failed'] as const
export const SORTS = ['oldest', 'due', 'amount'] as const
export const PERIODS = ['started', 'ended'] as const
const PAUSE_MS = 300

const stated = <T extends object>(filters: T) =>
  Object.fromEntries(Object.entries(filters).filter(([, value]) => value)) as {
    [K in keyof T]?: Exclude<T[K], '' | false>
  }

/** The first moment of a day in the reader's zone, or of the day that many later. */
const dayStart = (day: string, later = 0) => dayjs(day || null).isValid() && dayjs(day).add(later, 'day').format()

export function useTaskFilters() {
  const typed = reactive({
    q: useFilter('q'),
    definition: useFilter('process'),
    starter: useFilter('starter'),
    sort: useFilter('sort', SORTS),
  })
  const q = refDebounced(
    computed(() => typed.q),
    PAUSE_MS,
  )
  return { typed, filters: computed(() => stated({ ...typed, q: q.value })) }
}
export type TaskFilters = ReturnType<typeof useTaskFilters>['typed']

export function useRequestFilters() {
  const typed = reactive({
    q: useFilter('q'),
    status: useFilter('status', STATUSES),
    definition: useFilter('process'),
    starter: useFilter('starter'),
    participant: useFilter('participant'),
    where: useFilter('where'),
    startedFrom: useFilter('started-from'),
    startedTo: useFilter('started-to'),
    endedFrom: useFilter('ended-from'),
    endedTo: useFilter('ended-to'),
  })
  const now = computed((): Schemas['InstanceFilter'] => {
    const { startedFrom, startedTo, endedFrom, endedTo, ...rest } = typed
    return stated({
      ...rest,
      where: rest.definition && rest.where,
      started_after: dayStart(startedFrom),
      started_before: dayStart(startedTo, 1),
      ended_after: dayStart(endedFrom),
      ended_before: dayStart(endedTo, 1),
    })
  })
  // `now` is for an export, which must not miss what was typed a moment ago.
  return { typed, now, filters: refDebounced(now, PAUSE_MS) }
}
export type RequestFilters = ReturnType<typeof useRequestFilters>['typed']
