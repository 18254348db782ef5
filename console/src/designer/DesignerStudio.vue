<script setup lang="ts">
import { ArrowLeftOutlined, DiffOutlined, PlayCircleOutlined, SettingOutlined } from '@ant-design/icons-vue'
import { useTitle } from '@vueuse/core'
import { computed, ref, shallowRef } from 'vue'

import { api, type Schemas } from '@/api/client'
import { hasStatus, HeldForReview } from '@/api/errors'
import ProblemList from '@/definitions/ProblemList.vue'
import StatusTag from '@/definitions/StatusTag.vue'
import VersionDiff from '@/definitions/VersionDiff.vue'
import WeakenedControls from '@/definitions/WeakenedControls.vue'
import { useAction, useFeedback } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { common } from '@/shared/messages'
import OpenDialog from '@/shared/OpenDialog.vue'
import { boxesAreValid } from '@/shared/validity'

import { useChecking } from './checking'
import ClashDialog from './ClashDialog.vue'
import { useShortcuts } from './commands'
import DesignerCanvas from './DesignerCanvas.vue'
import { specificationOf } from './draft'
import { t } from './messages'
import OtherWorkList from './OtherWorkList.vue'
import ProblemsPanel from './ProblemsPanel.vue'
import { useSaving } from './saving'
import SideDrawer from './SideDrawer.vue'
import { provideStudio, type Panel } from './studio'
import { useUnsaved } from './unsaved'

const props = defineProps<{ loaded: Schemas['Design'] }>()
const emit = defineEmits<{ reload: [] }>()

const studio = provideStudio(shallowRef(props.loaded))
const { design, draft, effective, dirty, editable, panel } = studio
const saving = useSaving(studio)
const { clash, joined } = saving
const { restored, abandon } = useUnsaved(studio, saving)
const checking = useChecking(studio)
const { errors, findings, highlights } = checking
const { message } = useFeedback()
useTitle(() => `${draft.value.name} · ${t('designer')}`, { restoreOnUnmount: false })

const problemsOpen = ref(false)
const comparing = ref(false)
const confirming = ref(false)
const reason = ref('')
const weakens = shallowRef<Schemas['Weakening'][]>([])
const confirmed = ref<string[]>([])
const lock = computed(() =>
  !design.value.rights.includes('design') ? 'rights' : design.value.status === 2 ? 'disabled' : 'published',
)
const toggle = (name: Panel) => (panel.value = panel.value === name ? undefined : name)

const save = useAction(async () => boxesAreValid() && (await saving.save()) && void message.success(common('saved')))
useShortcuts(studio, () => editable.value && void save.run())

function showProblems() {
  confirming.value = false
  problemsOpen.value = true
  void message.error(t('publish.blocked'))
}

const askToPublish = useAction(async () => {
  if (!boxesAreValid()) return
  await checking.check()
  if (errors.value) return showProblems()
  const [path, from] = [{ definition_id: design.value.id }, design.value.latestVersion]
  const body = { from: from ?? '', specification: specificationOf(effective.value) }
  weakens.value = from ? (await api.post('/v1/workflow-definitions/{definition_id}/diff', { path, body })).weakens : []
  confirmed.value = []
  confirming.value = true
})

const publish = useAction(async () => {
  try {
    if (await saving.publish(reason.value, confirmed.value))
      void message.success(t('publish.done', { version: design.value.latestVersion }))
    else if (!clash.value) void message.warning(t('other.unpublished'), 6)
    confirming.value = false
    if (!editable.value) reason.value = ''
  } catch (error) {
    if (error instanceof HeldForReview) confirming.value = false
    if (!hasStatus(error, 400) || !error.details.problems) throw error
    await checking.check()
    showProblems()
  }
})

function discardRestored() {
  abandon()
  emit('reload')
}

const reopen = useAction(async () => {
  await api.post('/workflow-definitions/{definition_id}/draft', { path: { definition_id: design.value.id } })
  emit('reload')
})
</script>

<template>
  <div class="studio">
    <header class="row wrap">
      <div class="row grow name">
        <router-link :to="`/definitions/${design.id}`" :aria-label="common('back')" class="back">
          <ArrowLeftOutlined aria-hidden="true" />
        </router-link>
        <h1 class="ellipsis">{{ draft.name }}</h1>
        <StatusTag :design="design" />
        <span v-if="dirty" class="muted ellipsis">{{ t('unsaved') }}</span>
      </div>
      <div class="row actions">
        <a-button type="text" :aria-pressed="panel === 'settings'" @click="toggle('settings')">
          <template #icon><SettingOutlined aria-hidden="true" /></template><span class="word">{{ t('settings') }}</span>
        </a-button>
        <a-button type="text" :aria-pressed="panel === 'preview'" @click="toggle('preview')">
          <template #icon><PlayCircleOutlined aria-hidden="true" /></template
          ><span class="word">{{ t('preview') }}</span>
        </a-button>
        <a-button v-if="design.latestVersion && design.status === 0" type="text" @click="comparing = true">
          <template #icon><DiffOutlined aria-hidden="true" /></template><span class="word">{{ t('compare') }}</span>
        </a-button>
        <template v-if="editable">
          <a-button :loading="save.busy.value" @click="save.run()">{{ common('save') }}</a-button>
          <a-button type="primary" :loading="askToPublish.busy.value" @click="askToPublish.run()">
            {{ t('publish') }}
          </a-button>
        </template>
        <a-button v-else-if="lock === 'published'" type="primary" :loading="reopen.busy.value" @click="reopen.run()">
          {{ t('reopen') }}
        </a-button>
      </div>
    </header>
    <a-alert v-if="!editable" banner type="info" :message="t(`locked.${lock}`)" />
    <a-alert v-if="restored" banner type="info" :message="t('restored')">
      <template #action>
        <a-button size="small" @click="discardRestored">{{ t('restored.discard') }}</a-button>
      </template>
    </a-alert>
    <a-alert v-if="joined" banner type="info" :message="t('other.merged')">
      <template #description><OtherWorkList :work="joined" /></template>
      <template #action>
        <a-button size="small" @click="joined = undefined">{{ common('close') }}</a-button>
      </template>
    </a-alert>
    <div class="workspace">
      <DesignerCanvas :highlights="highlights"
        ><ProblemsPanel v-model:open="problemsOpen" :checking="checking"
      /></DesignerCanvas>
      <SideDrawer :has-problems="errors > 0" />
    </div>

    <a-modal
      v-model:open="confirming"
      :title="t('publish.title', { name: draft.name })"
      :ok-text="t('publish')"
      :confirm-loading="publish.busy.value"
      :ok-button-props="{ disabled: weakens.some(({ name }) => !confirmed.includes(name)) }"
      @ok="publish.run()"
    >
      <div class="stack">
        <span>{{ t('publish.text') }}</span>
        <ProblemList :problems="findings" :drawing="draft.drawing" />
        <WeakenedControls v-model="confirmed" :weakens="weakens" />
        <FieldRow v-slot="{ id }" :label="t('publish.reason')">
          <a-textarea :id="id" v-model:value="reason" :maxlength="1024" />
        </FieldRow>
      </div>
    </a-modal>
    <ClashDialog v-if="clash" :work="clash" :saving="saving" :abandon="abandon" @close="clash = undefined" />
    <OpenDialog
      v-if="comparing && design.latestVersion"
      :title="t('compare.title', { version: design.latestVersion })"
      :width="960"
      @close="comparing = false"
    >
      <div class="stack">
        <VersionDiff
          :definition-id="design.id"
          :newer="specificationOf(effective)"
          :older="design.latestVersion"
          :height="380"
        />
      </div>
    </OpenDialog>
  </div>
</template>

<style scoped>
.studio {
  display: flex;
  flex-direction: column;
  height: 100dvh;
}
header {
  gap: 4px 8px;
  padding: 10px 16px 10px 8px;
  background: #fff;
  border-bottom: 1px solid var(--line);
}
.name {
  flex-basis: 260px;
}
.back {
  padding: 5px 8px;
  color: var(--text);
}
h1 {
  margin: 0;
  font-size: 16px;
  font-weight: 600;
}
[aria-pressed='true'] {
  color: var(--primary);
  background: var(--primary-soft);
}
.workspace {
  display: flex;
  flex: 1;
  min-height: 0;
}
@media (max-width: 767px) {
  header {
    padding: 6px 8px;
  }
  .actions {
    gap: 4px;
    margin-left: auto;
  }
  .actions > * {
    padding-inline: 10px;
  }
  /* The icon stands for the word, which stays for screen readers. */
  .word {
    position: absolute;
    width: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
  .workspace {
    flex-direction: column;
  }
}
</style>
