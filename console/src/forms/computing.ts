/** A form's computed fields. The server works them out as one types, so they are what it will store. */
import { refDebounced } from '@vueuse/core'
import { computed, provide, reactive, watch, type InjectionKey } from 'vue'
import type { Schemas } from '@/api/client'
import { objectOf, stringifyJson, type JsonObject } from '@/api/json'
import { useLoad } from '@/shared/loading'
import { computedNames } from './schema'

const TYPING_PAUSE_MS = 250

export const COMPUTED: InjectionKey<{ values: JsonObject; stale: boolean; error: unknown }> = Symbol('computed')

export function provideComputed(
  schema: () => JsonObject,
  data: () => JsonObject,
  compute: (data: JsonObject) => Promise<Schemas['ComputedFields']>,
) {
  const isNeeded = () => computedNames(schema()).length > 0
  const typed = computed(() => (isNeeded() ? stringifyJson(data()) : ''))
  const asked = refDebounced(typed, TYPING_PAUSE_MS)
  const answer = useLoad(async () => (isNeeded() ? compute(data()) : undefined))
  watch(asked, answer.reload)
  provide(
    COMPUTED,
    reactive({
      values: computed(() => objectOf(answer.error ? {} : answer.data?.values)),
      stale: computed(() => answer.loading || asked.value !== typed.value),
      error: computed(() => answer.error),
    }),
  )
}
