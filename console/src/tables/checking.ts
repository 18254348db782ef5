/** Asks the server what saving would refuse, as the table changes. */
import { refDebounced } from '@vueuse/core'
import { computed, reactive, watch, type Ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { listOf, objectOf, stringifyJson } from '@/api/json'
import { useLoad } from '@/shared/loading'
import type { Content } from './content'

const TYPING_PAUSE_MS = 400

/** The numbers of the rows that a problem is about, from 1. */
export function rowsOf({ message_params }: Schemas['Problem']): number[] {
  const { row, rows } = objectOf(message_params)
  return [...listOf(rows), ...(row ? [row] : [])].map(Number)
}

export function useChecking(name: string, table: Ref<Content>, enabled: boolean) {
  const typed = computed(() => stringifyJson(table.value))
  const settled = refDebounced(typed, TYPING_PAUSE_MS)
  const answer = useLoad(async () =>
    enabled ? api.post('/v1/tables/{name}/check', { path: { name }, body: table.value }) : undefined,
  )
  watch(settled, answer.reload)
  const problems = computed(() => answer.data?.problems ?? [])
  return reactive({
    problems,
    error: computed(() => answer.error),
    stale: computed(() => answer.loading || settled.value !== typed.value),
    marked: computed(() => new Set(problems.value.flatMap(rowsOf))),
  })
}
