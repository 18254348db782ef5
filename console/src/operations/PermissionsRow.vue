<script setup lang="ts">
/** The permissions that the caller can give, beside any that are given already. */
import { me } from '@/session/session'
import FieldRow from '@/shared/FieldRow.vue'
import { t } from './messages'
import { permissionName, type Permission } from './permissions'

const chosen = defineModel<Permission[]>({ required: true })
const offered = [...new Set([...(me.value?.permissions ?? []), ...chosen.value])]
</script>

<template>
  <FieldRow :label="t('permissions')" :help="t('permissionsHelp')" group>
    <a-checkbox-group v-model:value="chosen">
      <div style="display: grid; flex: 1; grid-template-columns: 1fr 1fr; gap: 4px">
        <div v-for="each in offered" :key="each">
          <a-checkbox :value="each">{{ permissionName(each) }}</a-checkbox>
        </div>
      </div>
    </a-checkbox-group>
  </FieldRow>
</template>
