<script setup lang="ts">
import { computed, toRef } from 'vue'

import { api, type Schemas } from '@/api/client'
import ListInput from '@/designer/controls/ListInput.vue'
import RuleInput from '@/designer/controls/RuleInput.vue'
import { useEditing } from '@/shared/editing'
import EditingNotice from '@/shared/EditingNotice.vue'
import { GRANT_STRATEGIES } from '@/graph/rules'
import { useAction, useFeedback } from '@/shared/feedback'
import { allPages, useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'

import { t } from './messages'

type Grant = Schemas['Grant']

const RIGHTS = ['START', 'DESIGN', 'MANAGE', 'CALL'] as const
const CALLER = 'definition:'
const BLANK = { everyone: 'everyone', people: 'user:', definition: CALLER }
type Kind = keyof typeof BLANK

const props = defineProps<{ design: Schemas['Design'] }>()
const emit = defineEmits<{ changed: [] }>()
const { message } = useFeedback()
const path = { definition_id: props.design.id }

const read = () => api.get('/v1/workflow-definitions/{definition_id}/grants', { path })
const stored = useLoad(read)
const definitions = useLoad(() => allPages((cursor) => api.get('/v1/workflow-definitions', { query: { cursor } })))
const callers = computed(() => definitions.data?.map((one) => ({ value: CALLER + one.id, label: one.title })))
const { draft, save, editing } = useEditing({
  name: `grants:${props.design.id}`,
  resource: toRef(stored, 'data'),
  draftOf: (access) => ({ grants: access?.grants ?? [] }),
  read,
  update: ({ grants = [] }, headers) =>
    api.put('/v1/workflow-definitions/{definition_id}/grants', { path, body: { grants }, headers }),
})

const kindOf = ({ subject }: Grant): Kind =>
  subject === 'everyone' ? subject : subject.startsWith(CALLER) ? 'definition' : 'people'
const kindsFor = (right: Grant['right']) =>
  (Object.keys(BLANK) as Kind[])
    .filter((kind) => kind !== 'definition' || right === 'CALL')
    .map((value) => ({ value, label: t(`subject.${value}`) }))
const replace = (right: Grant['right'], items: Grant[] = []) =>
  (draft.value.grants = [...draft.value.grants.filter((grant) => grant.right !== right), ...items])

const submit = useAction(async () => {
  if (!(await save())) return
  void message.success(common('saved'))
  emit('changed')
})
</script>

<template>
  <LoadState :of="stored">
    <a-config-provider :component-disabled="!stored.data?.can_change">
      <div class="rights">
        <section v-for="right in RIGHTS" :key="right" class="stack" :aria-label="t(`right.${right}`)">
          <h2 class="subheading">{{ t(`right.${right}`) }}</h2>
          <ListInput
            v-slot="{ item, set }"
            :items="draft.grants.filter((grant) => grant.right === right)"
            :blank="(): Grant => ({ right, subject: BLANK.people, effect: 'allow' })"
            :add-label="t('addGrant')"
            @change="replace(right, $event)"
          >
            <div class="stack" style="gap: 6px">
              <div class="row">
                <a-select
                  :value="item.effect ?? 'allow'"
                  :aria-label="t('effect')"
                  :options="(['allow', 'deny'] as const).map((value) => ({ value, label: t(`effect.${value}`) }))"
                  style="width: 96px"
                  @change="set({ ...item, effect: $event as Grant['effect'] })"
                />
                <a-select
                  class="grow"
                  :value="kindOf(item)"
                  :aria-label="t('subject')"
                  :options="kindsFor(right)"
                  @change="set({ ...item, subject: BLANK[$event as Kind] })"
                />
              </div>
              <RuleInput
                v-if="kindOf(item) === 'people'"
                :model-value="item.subject"
                :strategies="GRANT_STRATEGIES"
                @update:model-value="set({ ...item, subject: $event ?? '' })"
              />
              <a-select
                v-if="kindOf(item) === 'definition'"
                :value="item.subject === CALLER ? undefined : item.subject"
                :aria-label="t('subject.definition')"
                :options="callers"
                @change="set({ ...item, subject: String($event) })"
              />
            </div>
          </ListInput>
        </section>
      </div>
      <div class="stack">
        <EditingNotice :of="editing" :fields="{ grants: t('accessRules') }" />
        <div class="row">
          <a-button type="primary" :loading="submit.busy.value" @click="submit.run()">{{ common('save') }}</a-button>
          <span class="muted">{{ t('grantsHelp') }}</span>
        </div>
      </div>
    </a-config-provider>
  </LoadState>
</template>

<style scoped>
.rights {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr));
  gap: 24px;
  margin-bottom: 24px;
}
</style>
