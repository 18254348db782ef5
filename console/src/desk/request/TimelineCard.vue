<script setup lang="ts">
import { computed, ref } from 'vue'
import { api } from '@/api/client'
import { useAction } from '@/shared/feedback'
import { formatTime } from '@/shared/format'
import { namesOf } from '@/shared/people'
import PersonChip from '@/shared/PersonChip.vue'
import SectionCard from '@/shared/SectionCard.vue'
import { useUnsent } from '@/shared/unsent'
import { t as desk } from '../messages'
import TimelineItem from '../parts/TimelineItem.vue'
import ChangeList from './ChangeList.vue'
import { stepTitle, type InstanceDetail, type HistoryEvent } from './instanceDetail'
import { t } from './messages'
import { changesOf, isNotable, originOf, remarkOf, sentence, toneOf } from './timeline'

const props = defineProps<{ detail: InstanceDetail; reload: () => Promise<void> }>()

const everything = ref(false)
const events = computed(() => props.detail.events.filter((event) => everything.value || isNotable(props.detail, event)))
const caption = (event: HistoryEvent) =>
  [stepTitle(props.detail, event.node_id), everything.value && event.rule, originOf(event), formatTime(event.at)]
    .filter(Boolean)
    .join(' · ')

const current = computed(() =>
  props.detail.progress.steps
    .filter((step) => step.state === 'active')
    .map(({ node_id }) => {
      const here = props.detail.request.tasks.filter((task) => task.node_id === node_id)
      const people = (state: string) => here.filter((task) => task.state === state).map((task) => task.assignee)
      const timer = props.detail.events.findLast((event) => event.node_id === node_id)
      const title = here[0]?.kind === 'resubmit' ? desk('toResubmit') : stepTitle(props.detail, node_id)
      return {
        node_id,
        title,
        open: people('open'),
        later: people('waiting'),
        timer: timer?.type === 'timer.set' && timer,
      }
    }),
)

const comment = ref('')
useUnsent(() => `comment:${props.detail.request.id}`, { comment })
const { run: send, busy } = useAction(async () => {
  const path = { instance_id: props.detail.request.id }
  const sent = comment.value
  await api.post('/v1/instances/{instance_id}/comments', { path, body: { comment: sent } })
  // What was typed while it was being sent stays.
  comment.value = comment.value.replace(sent, '')
  await props.reload()
})
</script>

<template>
  <SectionCard :title="t('progress')">
    <template #actions>
      <a-checkbox v-model:checked="everything" class="muted">{{ t('everyEvent') }}</a-checkbox>
    </template>
    <ol>
      <TimelineItem v-for="event in events" :key="event.seq" :tone="toneOf(event)">
        <div>{{ sentence(detail, event) }}</div>
        <div class="muted small">{{ caption(event) }}</div>
        <ChangeList :changes="changesOf(detail, event)" />
        <div v-if="remarkOf(event)" class="remark">{{ remarkOf(event) }}</div>
      </TimelineItem>
      <TimelineItem v-for="step in current" :key="step.node_id" tone="busy">
        <div style="font-weight: 600">{{ step.title }}</div>
        <div v-if="step.open.length" class="row wrap people">
          <PersonChip v-for="user in step.open" :key="user" :user="user" />
        </div>
        <div v-else-if="step.timer" class="muted small">{{ sentence(detail, step.timer) }}</div>
        <div v-if="step.later.length" class="muted small">{{ t('later', { people: namesOf(step.later) }) }}</div>
      </TimelineItem>
    </ol>
    <form v-if="detail.progress.actions.includes('comment')" class="row write" @submit.prevent="send()">
      <a-textarea
        v-model:value="comment"
        :aria-label="t('addComment')"
        :placeholder="t('addComment')"
        :auto-size="{ minRows: 1, maxRows: 8 }"
      />
      <a-button html-type="submit" :loading="busy" :disabled="!comment.trim()">{{ t('send') }}</a-button>
    </form>
  </SectionCard>
</template>

<style scoped>
ol {
  padding: 0;
  margin: 0;
}
.small {
  font-size: 12px;
}
.people {
  gap: 4px 12px;
  margin: 4px 0 2px;
}
.remark {
  padding: 6px 10px;
  margin-top: 4px;
  white-space: pre-wrap;
  background: var(--ground);
  border-radius: 6px;
}
.write {
  align-items: flex-end;
  margin-top: 4px;
}
</style>
