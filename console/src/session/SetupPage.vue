<script setup lang="ts">
/** What a new administrator does after making their account. */
import { computed, ref } from 'vue'
import { api } from '@/api/client'
import NewDefinition from '@/definitions/NewDefinition.vue'
import ImportDialog from '@/operations/directory/ImportDialog.vue'
import UserDialog from '@/operations/directory/UserDialog.vue'
import { useAction } from '@/shared/feedback'
import { allPages, useLoad } from '@/shared/loading'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import { useProcesses } from '@/shared/processes'
import SectionCard from '@/shared/SectionCard.vue'
import { t } from './messages'
import { me } from './session'

const INVITED_PER_CALL = 100

const people = useLoad(() =>
  allPages((cursor) => api.get('/v1/users', { query: { active: true, limit: 100, cursor } })),
)
const colleagues = computed(() => people.data?.filter((user) => user.id !== me.value?.user?.id) ?? [])
const invited = ref(new Set<string>())
const uninvited = computed(() => colleagues.value.filter((user) => user.email && !invited.value.has(user.id)))
const { processes } = useProcesses()
const dialog = ref<'import' | 'person' | 'process'>()

const invite = useAction(async () => {
  while (uninvited.value.length) {
    const users = uninvited.value.slice(0, INVITED_PER_CALL).map((user) => user.id)
    await api.post('/v1/invitations', { body: { users } })
    invited.value = new Set([...invited.value, ...users])
  }
})
</script>

<template>
  <PageFrame :title="t('setUp')">
    <div class="stack">
      <SectionCard :title="t('step.people')">
        <p class="muted">{{ t('peopleHelp') }}</p>
        <div class="row wrap">
          <a-button type="primary" @click="dialog = 'import'">{{ t('importPeople') }}</a-button>
          <a-button @click="dialog = 'person'">{{ t('addPerson') }}</a-button>
          <span role="status">{{ t('colleagues', { n: colleagues.length }) }}</span>
        </div>
      </SectionCard>
      <SectionCard :title="t('step.process')">
        <p class="muted">{{ t('processHelp') }}</p>
        <div class="row wrap">
          <a-button type="primary" @click="dialog = 'process'">{{ t('pickProcess') }}</a-button>
          <span role="status">{{ processes.data?.map((each) => each.title).join(common('separator')) }}</span>
        </div>
      </SectionCard>
      <SectionCard :title="t('step.invite')">
        <p class="muted">{{ t('inviteHelp') }}</p>
        <div class="row wrap">
          <a-button type="primary" :disabled="!uninvited.length" :loading="invite.busy.value" @click="invite.run()">
            {{ t('invite', { n: uninvited.length }) }}
          </a-button>
          <span role="status">{{ invited.size ? t('invited', { n: invited.size }) : '' }}</span>
        </div>
      </SectionCard>
      <a-button v-if="processes.data?.length" href="#/start" style="align-self: start">{{ t('finish') }}</a-button>
    </div>
    <ImportDialog v-if="dialog === 'import'" :then="people.reload" @close="dialog = undefined" />
    <UserDialog v-else-if="dialog === 'person'" :then="people.reload" @close="dialog = undefined" />
    <NewDefinition v-else-if="dialog" :then="processes.reload" @close="dialog = undefined" />
  </PageFrame>
</template>
