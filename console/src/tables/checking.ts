/** Asks the server what saving would refuse, as the table changes. */
import { computed, reactive, type Ref } from 'vue'
import { api, type Schemas } from '@/api/client'
import { listOf, objectOf, stringifyJson } from '@/api/json'
import { useLoadWhileTyping } from '@/shared/loading'
import type { Content } from './content'

const TYPING_PAUSE_MS = 400

/** The numbers of the rows that a problem is about, from 1. */
export function rowsOf({ message_params }: Schemas['Problem']): number[] {
  const { row, rows } = objectOf(message_params)
  return [...listOf(rows), ...(row ? [row] : [])].map(Number)
}

export function useChecking(name: string, table: Ref<Content>, enabled: boolean) {
  const answer = useLoadWhileTyping(
    async () => (enabled ? api.post('/v1/tables/{name}/check', { path: { name }, body: table.value }) : undefined),
    () => stringifyJson(table.value),
    TYPING_PAUSE_MS,
  )
  const problems = computed(() => answer.data?.problems ?? [])
  return reactive({
    problems,
    error: computed(() => answer.error),
    stale: computed(() => answer.stale),
    marked: computed(() => new Set(problems.value.flatMap(rowsOf))),
  })
}
