<script setup lang="ts">
/** The server reads the file and rehearses it. Its batches are then sent one by one, and can be sent again. */
import { computed, ref, shallowRef, watch } from 'vue'
import { api, type Schemas } from '@/api/client'
import { ApiError } from '@/api/errors'
import FileButton from '@/files/FileButton.vue'
import { base64Of } from '@/files/transfer'
import { describeError, useFeedback } from '@/shared/feedback'
import FormDialog from '@/shared/FormDialog.vue'
import { useLoad } from '@/shared/loading'
import RadioRow from '@/shared/RadioRow.vue'
import TextRow from '@/shared/TextRow.vue'
import { describe } from '@/wording/describe'
import ColumnMapping from './ColumnMapping.vue'
import { t } from './messages'

const LISTS = ['users', 'departments'] as const
const LARGEST_BYTES = 380_000

const props = defineProps<{ then: () => void }>()
const { message } = useFeedback()

const file = shallowRef<{ name: string; content: string }>()
const lists = ref<Schemas['DirectoryFile']['lists']>()
const columns = ref<Record<string, string>>({})
const encoding = ref('')
const sent = ref<number>()

const request = computed(
  () =>
    file.value && { ...file.value, lists: lists.value, columns: columns.value, encoding: encoding.value || undefined },
)
const plan = useLoad(async () => request.value && api.post('/v1/directory/plan', { body: request.value }), request)
/** The file's last plan, so that a mapping which the server refuses can still be corrected. */
const lastPlan = shallowRef<Schemas['DirectoryFilePlan']>()
watch(
  () => plan.data,
  (data) => data && (lastPlan.value = data),
)
watch(file, () => (lastPlan.value = undefined))
const batches = computed(() => plan.data?.batches ?? [])
const unread = computed(() => plan.error instanceof ApiError && plan.error.details.field === 'encoding')
const guessed = computed(() => plan.data?.notes.some((note) => JSON.stringify(note).includes('files.read_as')))

async function take([picked]: File[]) {
  if (!picked) return
  if (picked.size > LARGEST_BYTES) return void message.error(t('tooLarge'), 8)
  const content = await base64Of(picked)
  ;[file.value, lists.value, columns.value, encoding.value] = [{ name: picked.name, content }, undefined, {}, '']
}

async function submit() {
  try {
    for (const [done, body] of batches.value.entries()) {
      sent.value = done
      await api.post('/v1/directory/import', { body })
    }
  } finally {
    sent.value = undefined
    props.then()
  }
  void message.success(t('done'))
}
</script>

<template>
  <FormDialog :title="t('title')" :ok-text="t('import')" :submit="submit" :incomplete="!batches.length" :width="640">
    <p class="muted">{{ t('help') }}</p>
    <fieldset class="stack" :disabled="sent !== undefined">
      <div class="row wrap">
        <FileButton single :label="t('choose')" @pick="take" />
        <span>{{ file?.name }}</span>
      </div>
      <template v-if="file">
        <RadioRow v-model="lists" :label="t('lists')" :options="LISTS.map((value) => ({ value, label: t(value) }))" />
        <TextRow v-if="unread || guessed || encoding" v-model="encoding" :label="t('encoding')" placeholder="gbk" />
      </template>
      <a-skeleton v-if="file && plan.loading" active />
      <template v-else-if="plan.error">
        <ColumnMapping
          v-if="lastPlan"
          v-model="columns"
          :read="{ ...lastPlan.columns, ...columns }"
          :fields="lastPlan.fields"
        />
        <a-alert type="error" show-icon :message="describeError(plan.error)" />
      </template>
      <template v-else-if="plan.data">
        <ColumnMapping v-model="columns" :read="plan.data.columns" :fields="plan.data.fields" />
        <a-alert v-if="plan.data.problems.length" type="error" show-icon :message="t('refused')">
          <template #description>
            <div v-for="(problem, index) in plan.data.problems" :key="index">{{ describe(problem) }}</div>
          </template>
        </a-alert>
        <a-alert v-else type="info" show-icon :message="t('forecast')">
          <template #description>
            <div v-for="list in LISTS" :key="list">{{ t('counts', { list: t(list), ...plan.data[list] }) }}</div>
            <div v-if="plan.data.unknown_departments.length">
              {{ t('unknown', { ids: plan.data.unknown_departments.join(', ') }) }}
            </div>
          </template>
        </a-alert>
        <div v-for="(note, index) in plan.data.notes" :key="index" class="muted">{{ describe(note) }}</div>
      </template>
    </fieldset>
    <a-progress
      v-if="sent !== undefined"
      :percent="Math.floor((100 * sent) / batches.length)"
      :aria-label="t('title')"
    />
  </FormDialog>
</template>

<style scoped>
fieldset {
  min-width: 0;
  margin: 0;
  padding: 0;
  border: 0;
  overflow-wrap: anywhere;
}
</style>
