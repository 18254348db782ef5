/** A form's computed fields. The server works them out as one types, so they are what it will store. */
import { computed, provide, reactive, type InjectionKey } from 'vue'
import type { Schemas } from '@/api/client'
import { objectOf, stringifyJson, type JsonObject } from '@/api/json'
import { useLoadWhileTyping } from '@/shared/loading'
import { computedNames } from './schema'

const TYPING_PAUSE_MS = 250

export const COMPUTED: InjectionKey<{ values: JsonObject; stale: boolean; error: unknown }> = Symbol('computed')

export function provideComputed(
  schema: () => JsonObject,
  data: () => JsonObject,
  compute: (data: JsonObject) => Promise<Schemas['ComputedFields']>,
) {
  const isNeeded = () => computedNames(schema()).length > 0
  const answer = useLoadWhileTyping(
    async () => (isNeeded() ? compute(data()) : undefined),
    () => (isNeeded() ? stringifyJson(data()) : ''),
    TYPING_PAUSE_MS,
  )
  provide(
    COMPUTED,
    reactive({
      values: computed(() => objectOf(answer.error ? {} : answer.data?.values)),
      stale: computed(() => answer.stale),
      error: computed(() => answer.error),
    }),
  )
}
