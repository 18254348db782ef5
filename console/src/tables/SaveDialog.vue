<script setup lang="ts">
import { ref } from 'vue'
import TimeInput from '@/forms/inputs/TimeInput.vue'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import { useUnsent } from '@/shared/unsent'
import { t } from './messages'

const props = defineProps<{
  name: string
  save: (about: { reason: string; effective_from?: string }) => Promise<void>
}>()
const reason = ref('')
const from = ref('')
const unsent = useUnsent(`table-version:${props.name}`, { reason, from })
const submit = () => props.save({ reason: reason.value, effective_from: from.value || undefined })
</script>

<template>
  <FormDialog :title="name" :ok-text="common('save')" :submit="submit" :unsent="unsent">
    <TextRow v-model="reason" name="reason" :label="t('reason')" :maxlength="1024" />
    <FieldRow v-slot="{ id }" name="effective_from" :label="t('effective')" :help="t('effectiveHelp')">
      <TimeInput :id="id" v-model="from" />
    </FieldRow>
  </FormDialog>
</template>
