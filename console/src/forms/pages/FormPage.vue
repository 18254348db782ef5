<script setup lang="ts">
import { useEventListener } from '@vueuse/core'
import { computed, ref, shallowRef, watch } from 'vue'
import { onBeforeRouteLeave } from 'vue-router'
import { api } from '@/api/client'
import { objectOf, type JsonObject } from '@/api/json'
import { can } from '@/session/session'
import { useAction, useFeedback } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import StateTag from '@/shared/StateTag.vue'
import TextRow from '@/shared/TextRow.vue'
import FieldEditor from '../FieldEditor.vue'
import { same } from '../schema'
import FormVersions from './FormVersions.vue'
import { t } from './messages'

const props = defineProps<{ name: string }>()
const { message, confirm } = useFeedback()
const path = computed(() => ({ name: props.name }))
const read = () => api.get('/v1/forms/{name}', { path: path.value })
const form = useLoad(read, path)

const title = ref('')
const description = ref('')
const schema = shallowRef<JsonObject>({})
watch(
  () => form.data,
  (saved) =>
    ([title.value, description.value, schema.value] = [
      saved?.title ?? '',
      saved?.description ?? '',
      objectOf(saved?.schema),
    ]),
)

const body = computed(() => ({ title: title.value, description: description.value, schema: schema.value }))
const unsaved = computed(() => form.data && !same({ ...objectOf(form.data), ...body.value }, objectOf(form.data)))
onBeforeRouteLeave(() => !unsaved.value || confirm({ title: t('leave'), okText: t('discard'), danger: true }))
useEventListener('beforeunload', (event) => unsaved.value && event.preventDefault())

const { run: save, busy } = useAction(async () => {
  const { version } = await read()
  if (version !== form.data?.version && !(await confirm({ title: t('stale', { n: version }), okText: common('save') })))
    return
  form.data = await api.put('/v1/forms/{name}', { path: path.value, body: body.value })
  void message.success(common('saved'))
})

const browsing = ref(false)
function restore(earlier: JsonObject) {
  schema.value = earlier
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
        @click="save()"
      >
        {{ common('save') }}
      </a-button>
    </template>
    <LoadState :of="form">
      <div class="stack">
        <a-alert
          v-if="form.data?.collections.length"
          type="info"
          show-icon
          :message="t('live', { names: form.data.collections.join(', ') })"
        />
        <div class="card about">
          <TextRow v-model="title" :label="t('title')" required />
          <TextRow v-model="description" :label="common('description')" />
        </div>
        <div class="card"><FieldEditor v-model="schema" /></div>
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
