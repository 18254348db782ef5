<script setup lang="ts">
/** A preview's steps and their people, with parallel branches grouped. `stages` is for the branches inside. */
import { namesOf } from '@/shared/people'
import PersonChip from '@/shared/PersonChip.vue'
import { t } from '../messages'
import { routeTree, type Stage, type Step } from './routeTree'
import TimelineItem from './TimelineItem.vue'

defineProps<{ steps?: Step[]; stages?: Stage[]; stopped?: (string | null | undefined)[] }>()

const acting = (step: Step) => step.assignees.filter((user) => !step.skipped.includes(user))
</script>

<template>
  <ol>
    <TimelineItem v-for="({ step, branches }, index) in stages ?? routeTree(steps ?? [])" :key="index">
      <template v-if="step">
        <div style="font-weight: 500">{{ step.title }}</div>
        <div class="row wrap people">
          <span v-if="step.kind === 'copy'" class="muted">{{ t('step.copy') }}</span>
          <PersonChip v-for="user in acting(step)" :key="user" :user="user" />
          <span v-if="step.skipped.length" class="muted">{{ t('skipped', { people: namesOf(step.skipped) }) }}</span>
          <span v-if="!step.assignees.length && step.kind !== 'copy' && !stopped?.includes(step.node_id)" class="muted">
            {{ t(step.chosen_later ? 'chosenLater' : `step.${step.kind}`) }}
          </span>
        </div>
      </template>
      <div v-else role="group" :aria-label="t('inParallel')" class="stack" style="gap: 6px">
        <div class="muted">{{ t('inParallel') }}</div>
        <RouteSteps v-for="(branch, at) in branches" :key="at" :stages="branch" :stopped="stopped" class="branch" />
      </div>
    </TimelineItem>
  </ol>
</template>

<style scoped>
ol {
  padding: 0;
  margin: 0;
}
ol.branch {
  padding: 8px 12px;
  border: 1px solid var(--line);
  border-radius: 8px;
}
.people {
  gap: 4px 12px;
  margin-top: 4px;
}
</style>
