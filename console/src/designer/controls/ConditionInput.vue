<script setup lang="ts">
/** A condition, in a builder or as text. Either way it is stored as text. */
import { useTimeoutFn } from '@vueuse/core'
import { ref, shallowRef, watch } from 'vue'

import type { Json } from '@/api/json'
import { conditionText, parseCondition, writeCondition, type Group } from '@/graph/conditions'
import { describeError } from '@/shared/feedback'

import ConditionGroup from './ConditionGroup.vue'
import ExpressionInput from './ExpressionInput.vue'
import { t } from './messages'

const TYPING_PAUSE_MS = 300

/** With `always`, that value is what is stored for no condition, and is shown as no rows. */
const props = defineProps<{ always?: (condition: Json | undefined) => boolean }>()
const condition = defineModel<Json | undefined>({ type: null, default: undefined })

// The builder keeps its own rows, since an unfinished one cannot be read back from text.
const group = shallowRef<Group>()
const text = ref('')
const view = ref('builder')
const parsing = ref(false)
const failure = shallowRef<unknown>()
let turn = 0

const isBlank = (source: Json | undefined) => (source ?? '') === '' || Boolean(props.always?.(source))

async function parse(source: Json | undefined) {
  const mine = ++turn
  group.value = isBlank(source) ? { join: 'and', negated: false, parts: [] } : undefined
  parsing.value = !group.value
  failure.value = undefined
  if (group.value) return
  const parsed = await parseCondition(source ?? '').catch((error: unknown) => void (failure.value = error))
  if (mine !== turn) return
  parsing.value = false
  group.value = parsed?.group ?? undefined
  if (!group.value) view.value = 'text'
  if (text.value !== source || view.value !== 'text') text.value = conditionText(source)
}
const soon = useTimeoutFn(() => parse(text.value), TYPING_PAUSE_MS, { immediate: false })

// Only a change from outside, such as an undo, rewrites what is shown: `true` may be on its way to `true_cost`.
watch(condition, (now) => now === text.value || (isBlank(now) && isBlank(text.value)) || show(now))
function show(source: Json | undefined) {
  soon.stop()
  text.value = isBlank(source) ? '' : conditionText(source)
  void parse(source)
}
show(condition.value)

function build(next: Group) {
  group.value = next
  text.value = writeCondition(next)
  condition.value = text.value || undefined
}

function type(typed = '') {
  turn++
  ;[text.value, group.value, parsing.value] = [typed, undefined, true]
  condition.value = typed || undefined
  soon.start()
}
</script>

<template>
  <div class="stack" style="gap: 8px" :aria-busy="parsing">
    <a-radio-group v-model:value="view" size="small" :disabled="false">
      <a-radio-button value="builder" :disabled="!group && !parsing">{{ t('builder') }}</a-radio-button>
      <a-radio-button value="text">{{ t('text') }}</a-radio-button>
    </a-radio-group>
    <template v-if="view === 'text'">
      <ExpressionInput
        :model-value="text"
        :label="t('conditionText')"
        placeholder='amount > 5000 && (country == "DE" || urgent)'
        @update:model-value="type"
      />
      <span v-if="!group && !parsing" class="muted" style="font-size: 12px">
        {{ failure ? describeError(failure) : t('beyondBuilder') }}
      </span>
    </template>
    <ConditionGroup v-else-if="group" :model-value="group" @update:model-value="build" />
    <a-spin v-else size="small" />
  </div>
</template>
