<script setup lang="ts">
/** Where a package's import stands is in the address, so that a reload comes back to the same step. */
import { InboxOutlined } from '@ant-design/icons-vue'
import { computed, shallowRef } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { api } from '@/api/client'
import { textOf } from '@/api/json'
import { base64Of } from '@/files/transfer'
import { isPhone } from '@/shared/browser'
import { useAction } from '@/shared/feedback'
import { useLoad } from '@/shared/loading'
import PageFrame from '@/shared/PageFrame.vue'
import ImportFailure from './ImportFailure.vue'
import { t } from './messages'
import ModelReview from './ModelReview.vue'
import PackageReview from './PackageReview.vue'

const route = useRoute()
const router = useRouter()
const model = shallowRef<{ name: string; content: string }>()
const failure = shallowRef<unknown>()

const stage = useLoad(
  async () => {
    const [inspection_id, import_id] = [textOf(route.query.inspection), textOf(route.query.result)]
    const result = import_id
      ? await api.get('/api/workflow-package-imports/{import_id}', { path: { import_id } })
      : undefined
    const review = inspection_id
      ? await api.get('/api/workflow-package-inspections/{inspection_id}', { path: { inspection_id } })
      : undefined
    return { result: result?.import, inspection: review?.inspection }
  },
  () => route.query,
)
const step = computed(() => (stage.data?.result ? 2 : stage.data?.inspection || model.value ? 1 : 0))

const take = useAction(async (file: File) => {
  failure.value = undefined
  if (!/\.(zip|csapkg)$/i.test(file.name)) return (model.value = { name: file.name, content: await base64Of(file) })
  const body = new FormData()
  body.append('file', file)
  await api.post('/api/workflow-package-inspections', { body: body as never }).then(
    (reply) => router.replace({ query: { inspection: reply.inspection.id } }),
    (error: unknown) => (failure.value = error),
  )
})

function choose(file: File) {
  void take.run(file)
  return false
}

function restart() {
  model.value = undefined
  void router.replace({ query: {} })
}
</script>

<template>
  <PageFrame :title="t('title')" :subtitle="t('subtitle')" back="/definitions" style="max-width: 1100px">
    <div class="card stack" style="gap: 16px">
      <a-steps
        size="small"
        :responsive="false"
        :label-placement="isPhone ? 'vertical' : 'horizontal'"
        :current="step"
        :items="(['file', 'review', 'result'] as const).map((name) => ({ title: t(`step.${name}`) }))"
      />
      <a-skeleton v-if="stage.loading || take.busy.value" active />
      <a-result
        v-else-if="stage.data?.result"
        status="success"
        :title="t(`result.${stage.data.result.result}`, { key: stage.data.result.target_workflow_id })"
      >
        <template #extra>
          <a-button
            type="primary"
            @click="router.push(`/definitions/${encodeURIComponent(stage.data.result.target_workflow_id)}/design`)"
          >
            {{ t('open') }}
          </a-button>
          <a-button @click="restart">{{ t('again') }}</a-button>
        </template>
      </a-result>
      <ModelReview v-else-if="model" :model="model">
        <a-button @click="restart">{{ t('again') }}</a-button>
      </ModelReview>
      <PackageReview v-else-if="stage.data?.inspection" :inspection="stage.data.inspection">
        <a-button @click="restart">{{ t('again') }}</a-button>
      </PackageReview>
      <template v-else>
        <ImportFailure :error="failure ?? stage.error" />
        <a-upload-dragger accept=".zip,.csapkg,.json,.bpmn,.xml" :show-upload-list="false" :before-upload="choose">
          <p class="ant-upload-drag-icon"><InboxOutlined aria-hidden="true" /></p>
          <p class="ant-upload-text">{{ t('drop') }}</p>
          <p class="muted" style="padding: 0 12px">{{ t('formats') }}</p>
        </a-upload-dragger>
      </template>
    </div>
  </PageFrame>
</template>
