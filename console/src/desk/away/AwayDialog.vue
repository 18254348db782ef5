<script setup lang="ts">
import { ref } from 'vue'
import { api } from '@/api/client'
import TimeInput from '@/forms/inputs/TimeInput.vue'
import { me } from '@/session/session'
import FieldRow from '@/shared/FieldRow.vue'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import PickRow from '@/shared/PickRow.vue'
import ProcessSelect from '@/shared/ProcessSelect.vue'
import { useUnsent } from '@/shared/unsent'
import { t } from '../messages'

const props = defineProps<{ forAnyone: boolean; then: () => Promise<void> }>()
const rule = ref({ user: [] as string[], deputy: [] as string[], from: '', until: '', definitions: [] as string[] })
const moveTasks = ref(false)
const unsent = useUnsent(`away:${props.forAnyone}`, { rule, moveTasks })

async function save() {
  const { user, deputy, from, until, definitions } = rule.value
  const body = { user: user[0], deputy: deputy[0]!, starts_at: from || undefined, ends_at: until, definitions }
  await api.post('/v1/delegations', { body: { ...body, move_tasks: moveTasks.value } })
  await props.then()
}
</script>

<template>
  <FormDialog
    :title="t('addAway')"
    :ok-text="common('save')"
    :submit="save"
    :unsent="unsent"
    :incomplete="!rule.deputy.length || (forAnyone && !rule.user.length)"
  >
    <PickRow v-if="forAnyone" v-model="rule.user" :label="t('person')" :except="rule.deputy" single required />
    <PickRow
      v-model="rule.deputy"
      :label="t('deputy')"
      :except="forAnyone ? rule.user : [me?.user?.id]"
      single
      required
    />
    <FieldRow v-slot="{ id }" :label="t('from')" :help="t('fromHelp')">
      <TimeInput :id="id" v-model="rule.from" />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('until')" required>
      <TimeInput :id="id" v-model="rule.until" required />
    </FieldRow>
    <FieldRow v-slot="{ id }" :label="t('processes')">
      <ProcessSelect :id="id" v-model="rule.definitions" multiple />
    </FieldRow>
    <a-checkbox v-model:checked="moveTasks">{{ t('moveTasks') }}</a-checkbox>
  </FormDialog>
</template>
