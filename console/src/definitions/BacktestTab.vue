<script setup lang="ts">
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'

import { api, type Schemas } from '@/api/client'
import { useAction } from '@/shared/feedback'
import FieldRow from '@/shared/FieldRow.vue'
import { useLoad } from '@/shared/loading'
import LoadState from '@/shared/LoadState.vue'

import { t } from './messages'
import { loadVersions, versionOptions } from './versions'

const { design } = defineProps<{ design: Schemas['Design'] }>()
const router = useRouter()
const versions = useLoad(() => loadVersions(design.id))
/** Empty for the draft. */
const version = ref(design.status === 0 ? '' : (design.latestVersion ?? ''))
const options = computed(() => [
  ...(design.status === 0 ? [{ value: '', label: t('savedDraft') }] : []),
  ...versionOptions(versions.data),
])

const start = useAction(async () => {
  const { job } = await api.post('/v1/jobs', {
    body: { kind: 'backtest', definition: design.id, version: version.value || undefined },
  })
  await router.push(`/jobs/${job.id}`)
})
</script>

<template>
  <LoadState :of="versions" :empty="t('noVersions')">
    <div class="stack" style="max-width: 560px">
      <span class="muted">{{ t('backtestHelp') }}</span>
      <FieldRow v-slot="{ id }" :label="t('toTest')">
        <a-select :id="id" v-model:value="version" :options="options" />
      </FieldRow>
      <div>
        <a-button type="primary" :loading="start.busy.value" @click="start.run()">{{ t('startBacktest') }}</a-button>
      </div>
    </div>
  </LoadState>
</template>
