<script setup lang="ts">
import { MenuOutlined } from '@ant-design/icons-vue'
import { useMediaQuery } from '@vueuse/core'
import { ref, useTemplateRef } from 'vue'
import { useRoute } from 'vue-router'
import { can, isPerson } from '@/session/session'
import { isPhone } from '@/shared/browser'
import AccountMenu from './AccountMenu.vue'
import icon from './icon.svg'
import LanguageSwitch from './LanguageSwitch.vue'
import { t } from './messages'
import SearchBox from './SearchBox.vue'
import SideMenu from './SideMenu.vue'
import TabBar from './TabBar.vue'

const route = useRoute()
const narrow = useMediaQuery('(max-width: 991px)')
const menuOpen = ref(false)
const content = useTemplateRef('content')
</script>

<template>
  <main v-if="route.meta.bare"><router-view /></main>
  <template v-else>
    <header class="bar row">
      <button class="skip" @click="content?.focus()">{{ t('skip') }}</button>
      <a-button v-if="narrow" type="text" :aria-label="t('menu')" @click="menuOpen = true">
        <template #icon><MenuOutlined aria-hidden="true" /></template>
      </a-button>
      <router-link to="/" class="brand row"
        ><img :src="icon" alt="" width="26" height="26" /><span :class="{ 'sr-only': isPhone }"
          >Signoff</span
        ></router-link
      >
      <span class="grow" />
      <SearchBox v-if="isPerson() || can('instances:read', 'instances:manage')" />
      <LanguageSwitch />
      <AccountMenu />
    </header>
    <div class="below">
      <a-drawer v-if="narrow" v-model:open="menuOpen" placement="left" :width="264" :title="t('menu')">
        <SideMenu @click="menuOpen = false" />
      </a-drawer>
      <SideMenu v-else class="side" />
      <main ref="content" class="grow" tabindex="-1"><router-view /></main>
    </div>
    <TabBar v-if="isPhone" />
  </template>
</template>

<style scoped>
.bar {
  position: sticky;
  top: 0;
  z-index: 20;
  gap: 4px;
  height: 56px;
  padding: 0 12px;
  background: #fff;
  border-bottom: 1px solid var(--line);
}
.brand {
  padding: 0 8px;
  font-size: 17px;
  font-weight: 600;
  color: var(--text);
}
.sr-only,
.skip:not(:focus) {
  position: absolute;
  top: -100px;
}
.below {
  display: flex;
  align-items: flex-start;
}
.side {
  position: sticky;
  top: 56px;
  flex: none;
  width: 216px;
  height: calc(100vh - 56px);
  padding: 12px;
  overflow-y: auto;
  background: #fff;
  border-right: 1px solid var(--line);
}
main {
  outline: none;
}
</style>
