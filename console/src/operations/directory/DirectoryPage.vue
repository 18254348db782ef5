<script setup lang="ts">
import { refDebounced } from '@vueuse/core'
import { computed, ref } from 'vue'
import { can } from '@/session/session'
import FilterChips from '@/shared/FilterChips.vue'
import { useFilter } from '@/shared/listState'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import { t } from '../messages'
import DepartmentList from './DepartmentList.vue'
import ImportDialog from './ImportDialog.vue'
import LabelList from './LabelList.vue'
import { t as fileText } from './messages'
import UserList from './UserList.vue'

const KINDS = ['user', 'dept', 'role', 'post', 'group'] as const

const tab = useFilter('tab', KINDS)
const kind = computed({ get: () => tab.value || 'user', set: (value) => (tab.value = value) })
const typed = useFilter('q')
const query = refDebounced(typed, 250)
const importing = ref(false)
const imports = ref(0)
</script>

<template>
  <PageFrame :title="t('directory')">
    <div class="card stack" style="gap: 16px">
      <div class="row wrap">
        <FilterChips
          v-model="kind"
          style="margin-right: auto"
          :label="t('directory')"
          :options="KINDS.map((value) => ({ value, label: t(`tab.${value}`) }))"
        />
        <a-input
          v-model:value="typed"
          type="search"
          style="width: 180px"
          :aria-label="common('search')"
          :placeholder="common('search')"
        />
        <a-button v-if="can('directory:write')" @click="importing = true">{{ fileText('title') }}</a-button>
        <div id="directory-add" style="display: contents" />
      </div>
      <UserList v-if="kind === 'user'" :key="`user${imports}`" :q="query.trim()" />
      <DepartmentList v-else-if="kind === 'dept'" :key="`dept${imports}`" :q="query.trim()" />
      <LabelList v-else :key="imports" :kind="kind" :q="query.trim()" />
    </div>
    <ImportDialog v-if="importing" :then="() => imports++" @close="importing = false" />
  </PageFrame>
</template>
