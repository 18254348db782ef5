<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { api, ifMatch, NO_RESOURCE, type Schemas } from '@/api/client'
import { isClash } from '@/api/errors'
import { parseJson, stringifyJson } from '@/api/json'
import FileButton from '@/files/FileButton.vue'
import { base64Of } from '@/files/transfer'
import { can } from '@/session/session'
import { saveFile } from '@/shared/browser'
import { useAction, useFeedback } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { formatTime } from '@/shared/format'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import StateTag from '@/shared/StateTag.vue'
import { useUnsent } from '@/shared/unsent'
import UnsentNotice from '@/shared/UnsentNotice.vue'
import { boxesAreValid } from '@/shared/validity'
import BacktestDialog from './BacktestDialog.vue'
import { contentOf, HIT_POLICIES, type Content } from './content'
import { t } from './messages'
import SaveDialog from './SaveDialog.vue'
import TableGrid from './TableGrid.vue'
import TableVersions from './TableVersions.vue'

const props = defineProps<{ name: string; opened?: Schemas['DecisionTable'] }>()
const { message } = useFeedback()
const path = { name: props.name }
const editable = can('workflows:definitions:publish')

const stored = shallowRef(props.opened)
const table = shallowRef(contentOf(props.opened))
// It is kept as one text, so that its rows are never merged with someone else's: their order gives them their meaning.
const text = computed({
  get: () => stringifyJson(table.value),
  set: (kept) => (table.value = parseJson(kept) as unknown as Content),
})
const unsent = useUnsent(`table:${props.name}`, { text }, () => ({ text: stringifyJson(contentOf(stored.value)) }))
const dialog = ref<'save' | 'versions' | 'backtest'>()
const open = (which: 'save' | 'backtest') => boxesAreValid() && (dialog.value = which)
const subtitle = computed(
  () =>
    stored.value &&
    `${t('versionN', { n: stored.value.version })} · ${t('effective')} ${formatTime(stored.value.effective_from)}`,
)

async function save(about: { reason: string; effective_from?: string }) {
  const headers = ifMatch(stored.value ?? NO_RESOURCE)
  try {
    const saved = await api.put('/v1/tables/{name}', { path, headers, body: { ...table.value, ...about } })
    unsent.forget()
    stored.value = saved
    void message.success(common('saved'))
  } catch (error) {
    if (!isClash(error)) throw error
    stored.value = await api.get('/v1/tables/{name}', { path })
  }
}

const reading = useAction(async (file: File) => {
  const body = { name: file.name, content: await base64Of(file) }
  table.value = contentOf(await api.post('/v1/tables/{name}/read', { path, body }))
  void message.info(t('imported'))
})

const writing = useAction(async (format: 'xlsx' | 'csv') => {
  const file = await api.get('/v1/tables/{name}/file', { path, query: { format } })
  saveFile(new Blob([Uint8Array.from(atob(file.content), (byte) => byte.charCodeAt(0))]), file.name)
})

function load(earlier: Content) {
  table.value = earlier
  dialog.value = undefined
}
</script>

<template>
  <PageFrame :title="name" :subtitle="subtitle" back="/tables">
    <template #tags>
      <StateTag v-if="unsent.changed || !stored" state="returned">{{ t('unsaved') }}</StateTag>
    </template>
    <template #actions>
      <a-button v-if="stored" @click="dialog = 'versions'">{{ t('versions') }}</a-button>
      <a-button v-if="stored && editable" @click="open('backtest')">{{ t('backtest') }}</a-button>
      <a-button v-if="editable" type="primary" :disabled="!unsent.changed" @click="open('save')">
        {{ common('save') }}
      </a-button>
    </template>
    <div class="stack">
      <a-alert
        v-if="unsent.outdated"
        type="warning"
        show-icon
        :message="common('clash')"
        :description="t('replaces', { n: stored?.version })"
      />
      <UnsentNotice v-else :of="unsent" />
      <div class="card stack">
        <div class="row wrap" style="align-items: flex-end; gap: 12px">
          <FieldRow v-slot="{ id }" :label="t('hit_policy')" style="width: 290px">
            <a-select
              :id="id"
              :value="table.hit_policy"
              :disabled="!editable"
              :options="HIT_POLICIES.map((value) => ({ value, label: t(`hit_policy.${value}`) }))"
              @change="table = { ...table, hit_policy: $event as Content['hit_policy'] }"
            />
          </FieldRow>
          <span class="grow" />
          <div class="row wrap">
            <FileButton
              v-if="editable"
              single
              :label="t('import')"
              :loading="reading.busy.value"
              @pick="reading.run($event[0]!)"
            />
            <a-button
              v-for="format in stored ? (['xlsx', 'csv'] as const) : []"
              :key="format"
              :disabled="unsent.changed"
              @click="writing.run(format)"
            >
              {{ t('export', { format: format.toUpperCase() }) }}
            </a-button>
          </div>
        </div>
        <a-checkbox
          :checked="table.partial"
          :disabled="!editable"
          @update:checked="table = { ...table, partial: $event }"
        >
          {{ t('partial') }}
        </a-checkbox>
      </div>
      <div class="card"><TableGrid v-model="table" :name="name" :editable="editable" /></div>
    </div>
    <SaveDialog v-if="dialog === 'save'" :name="name" :save="save" @close="dialog = undefined" />
    <TableVersions v-if="dialog === 'versions'" :name="name" @pick="load" @close="dialog = undefined" />
    <BacktestDialog v-if="dialog === 'backtest'" :name="name" :table="table" @close="dialog = undefined" />
  </PageFrame>
</template>
