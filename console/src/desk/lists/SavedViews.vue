<script setup lang="ts">
/** Filters kept under a name, for this person in this browser. */
import { useStorage } from '@vueuse/core'
import { computed, ref } from 'vue'
import { useRoute } from 'vue-router'
import { me } from '@/session/session'
import FormDialog from '@/shared/FormDialog.vue'
import { common } from '@/shared/messages'
import TextRow from '@/shared/TextRow.vue'
import { t } from '../messages'

const route = useRoute()
const views = useStorage<{ name: string; address: string }[]>(
  `signoff.views:${me.value?.namespace_id}:${me.value?.user?.id ?? me.value?.credential_id}`,
  [],
)
const current = computed(() => views.value.find((view) => view.address === route.fullPath))
const isFiltered = computed(() => Object.keys(route.query).length > 0)
const name = ref<string>()
const taken = computed(() => views.value.some((view) => view.name === name.value?.trim()))
const without = (gone?: string) => views.value.filter((view) => view.name !== gone)

async function save() {
  const chosen = name.value?.trim() ?? ''
  views.value = [...without(chosen), { name: chosen, address: route.fullPath }]
}
</script>

<template>
  <nav v-if="views.length || isFiltered" class="row wrap" :aria-label="t('savedViews')" style="margin-bottom: 12px">
    <a-button
      v-for="view in views"
      :key="view.name"
      size="small"
      :type="view === current ? 'primary' : 'default'"
      :href="`#${view.address}`"
    >
      {{ view.name }}
    </a-button>
    <a-button v-if="current" size="small" type="link" @click="views = without(current.name)">{{
      t('forgetView')
    }}</a-button>
    <a-button v-else-if="isFiltered" size="small" type="link" @click="name = ''">{{ t('saveView') }}</a-button>
  </nav>
  <FormDialog
    v-if="name !== undefined"
    :title="t('saveView')"
    :ok-text="common('save')"
    :submit="save"
    @close="name = undefined"
  >
    <TextRow
      v-model="name"
      :label="common('name')"
      :help="t(taken ? 'viewReplaced' : 'viewHelp')"
      required
      :maxlength="60"
    />
  </FormDialog>
</template>
