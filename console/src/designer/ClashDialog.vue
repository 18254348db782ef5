<script setup lang="ts">
/** Two people changed the same step or setting. Nothing is saved until the person says what to keep. */
import { useRouter } from 'vue-router'

import { can } from '@/session/session'
import { useAction, useFeedback } from '@/shared/feedback'
import { common } from '@/shared/messages'
import OpenDialog from '@/shared/OpenDialog.vue'

import type { Side } from './merging'
import { t } from './messages'
import OtherWorkList from './OtherWorkList.vue'
import type { OtherWork, Saving } from './saving'
import { useStudio } from './studio'

const props = defineProps<{ work: OtherWork; saving: Saving; abandon: () => void }>()
defineEmits<{ close: [] }>()
const { draft } = useStudio()
const { message } = useFeedback()
const router = useRouter()

const keep = useAction(async (side: Side) => (await props.saving.settle(side)) && void message.success(common('saved')))
const saveCopy = useAction(async () => {
  const id = await props.saving.saveCopy(t('clash.copyName', { name: draft.value.name.slice(0, 240) }))
  props.abandon()
  await router.push(`/definitions/${id}/design`)
  void message.success(t('clash.copied'))
})
</script>

<template>
  <OpenDialog :title="t('clash.title')" :width="600" :mask-closable="false" @close="$emit('close')">
    <div class="stack">
      <OtherWorkList :work="work" />
      <span>{{ t('clash.text') }}</span>
      <div class="row wrap" style="justify-content: flex-end">
        <a-button :disabled="keep.busy.value" @click="keep.run('theirs')">{{ t('clash.theirs') }}</a-button>
        <a-button :disabled="keep.busy.value" @click="keep.run('mine')">{{ t('clash.mine') }}</a-button>
        <a-button
          v-if="can('workflows:definitions:publish')"
          type="primary"
          :loading="saveCopy.busy.value"
          @click="saveCopy.run()"
        >
          {{ t('clash.copy') }}
        </a-button>
      </div>
    </div>
  </OpenDialog>
</template>
