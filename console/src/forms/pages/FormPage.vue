<script setup lang="ts">
import { computed, ref, toRef } from 'vue'
import { api } from '@/api/client'
import { objectOf, type JsonObject } from '@/api/json'
import { can } from '@/session/session'
import { useEditing } from '@/shared/editing'
import EditingNotice from '@/shared/EditingNotice.vue'
import { useAction, useFeedback } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import StateTag from '@/shared/StateTag.vue'
import TextRow from '@/shared/TextRow.vue'
import FieldEditor from '../FieldEditor.vue'
import FormVersions from './FormVersions.vue'
import { t } from './messages'

const props = defineProps<{ name: string }>()
const { message } = useFeedback()
const path = computed(() => ({ name: props.name }))
const read = () => api.get('/v1/forms/{name}', { path: path.value })
const form = useLoad(read, path)

const { draft, save, editing } = useEditing({
  name: () => `form:${props.name}`,
  resource: toRef(form, 'data'),
  draftOf: (saved) => ({
    title: saved?.title ?? '',
    description: saved?.description ?? '',
    schema: objectOf(saved?.schema),
  }),
  read,
  update: (body, headers) => api.put('/v1/forms/{name}', { path: path.value, body, headers }),
})
const unsaved = computed(() => editing.unsent.changed)
const fields = () => ({
  title: { title: t('title') },
  description: { title: common('description') },
  schema: t('itsFields'),
})

const { run: submit, busy } = useAction(async () => {
  if (await save()) void message.success(common('saved'))
})

const browsing = ref(false)
function restore(earlier: JsonObject) {
  draft.value.schema = earlier
  browsing.value = false
}
</script>

<template>
  <PageFrame
    :title="form.data?.title ?? name"
    :subtitle="form.data && `${name} · ${t('versionN', { n: form.data.version })}`"
    back="/forms"
  >
    <template #tags>
      <StateTag v-if="unsaved" state="returned">{{ t('unsaved') }}</StateTag>
    </template>
    <template v-if="form.data" #actions>
      <a-button @click="browsing = true">{{ t('versions') }}</a-button>
      <a-button
        v-if="can('workflows:definitions:publish')"
        type="primary"
        :disabled="!unsaved"
        :loading="busy"
        @click="submit()"
      >
        {{ common('save') }}
      </a-button>
    </template>
    <LoadState :of="form">
      <div class="stack">
        <EditingNotice :of="editing" :fields="fields()" />
        <a-alert
          v-if="form.data?.collections.length"
          type="info"
          show-icon
          :message="t('live', { names: form.data.collections.join(', ') })"
        />
        <div class="card about">
          <TextRow v-model="draft.title" :label="t('title')" required />
          <TextRow v-model="draft.description" :label="common('description')" />
        </div>
        <div class="card"><FieldEditor v-model="draft.schema" /></div>
      </div>
    </LoadState>
    <FormVersions v-if="browsing" :name="name" @pick="restore" @close="browsing = false" />
  </PageFrame>
</template>

<style scoped>
.about {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 360px), 1fr));
  gap: 12px 20px;
}
</style>
