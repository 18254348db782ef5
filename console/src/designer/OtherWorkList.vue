<script setup lang="ts">
/** Who changed the definition while this page was open, and what they changed. */
import { computed } from 'vue'

import { objectOf } from '@/api/json'
import { findCell, nodeAt, readDrawing } from '@/graph/drawing'
import { titleOf } from '@/graph/shapes'
import { me } from '@/session/session'
import { nameOf } from '@/shared/directory'
import { formatTime } from '@/shared/format'
import { common } from '@/shared/messages'
import { joined } from '@/wording/values'

import type { Change } from './merging'
import { t } from './messages'
import type { OtherWork } from './saving'
import { t as settingText } from './settings/messages'
import { useStudio } from './studio'

const props = defineProps<{ work: OtherWork }>()
const { drawing } = useStudio()

const editorName = (user: string | null) =>
  !user ? t('other.program') : user === me.value?.user?.id ? t('other.you') : nameOf('user', user)
const editors = computed(() =>
  props.work.editors.map(({ user, at }) => t('other.editor', { name: editorName(user), time: formatTime(at) })),
)
const listed = computed(() =>
  props.work.changes.filter(({ kind }) => kind !== 'moved').toSorted((a, b) => Number(b.clashes) - Number(a.clashes)),
)
const nodes = computed(() => [
  ...readDrawing(props.work.theirs.definitionJson).nodes,
  ...drawing.value.nodes,
  ...props.work.changes.filter(({ of }) => of === 'node').map(({ value }) => objectOf(value)),
])

function subjectOf({ of, id, value }: Change) {
  const title = (nodeId: string) => titleOf(findCell(nodes.value, nodeId) ?? {})
  if (of === 'node') return title(id)
  if (of === 'edge') return `${title(nodeAt(objectOf(value), 'source'))} → ${title(nodeAt(objectOf(value), 'target'))}`
  return id === 'name' ? common('name') : settingText.or(id === 'body' ? 'output' : id, id)
}
const labelsOf = ({ keys }: Change) => joined([...new Set(keys.map((key) => settingText.or(key, key)))], 'and')
</script>

<template>
  <div class="stack" style="gap: 6px">
    <span v-if="editors.length">{{ t('other.by', { names: joined(editors, 'and') }) }}</span>
    <span v-if="work.published">{{ t('other.published', { version: work.published }) }}</span>
    <ul v-if="work.changes.length" tabindex="0" :aria-label="t('other.changes')">
      <li v-for="(change, index) in listed" :key="index">
        {{ t(`other.${change.kind}`, { subject: subjectOf(change) }) }}
        <span class="muted">{{ labelsOf(change) }}</span>
        <strong v-if="change.clashes" class="clashes">{{ t('other.clashes') }}</strong>
      </li>
      <li v-if="listed.length < work.changes.length">{{ t('other.moved') }}</li>
    </ul>
  </div>
</template>

<style scoped>
ul {
  max-height: 24vh;
  padding-left: 20px;
  margin: 0;
  overflow: auto;
  overflow-wrap: anywhere;
}
.clashes {
  margin-left: 6px;
  color: var(--danger);
}
</style>
