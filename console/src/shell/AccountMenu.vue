<script setup lang="ts">
import { DownOutlined } from '@ant-design/icons-vue'
import { ref } from 'vue'
import { demoUsers, me, myName, signInWithToken, signOut } from '@/session/session'
import { isPhone } from '@/shared/browser'
import { useAction } from '@/shared/feedback'
import InitialBadge from '@/shared/InitialBadge.vue'
import DemoUsers from './DemoUsers.vue'
import { t } from './messages'

const open = ref(false)
const become = useAction(async (token: string) => {
  open.value = false
  await signInWithToken(token)
})
const leave = useAction(signOut)
</script>

<template>
  <a-button type="text" class="account" :aria-label="t('account', { name: myName })" @click="open = true">
    <InitialBadge :name="myName" :seed="me?.user?.id ?? ''" :size="28" />
    <span v-if="!isPhone" class="ellipsis">{{ myName }}</span>
    <DownOutlined aria-hidden="true" class="muted" style="font-size: 10px" />
  </a-button>
  <a-modal v-model:open="open" :title="myName" :width="420">
    <p class="muted">{{ me?.user?.email ?? me?.user?.id ?? me?.credential_id }}</p>
    <DemoUsers v-if="demoUsers.length" @choose="become.run" />
    <template #footer>
      <a-button v-if="me?.user" href="#/notifications" @click="open = false">{{ t('notifications') }}</a-button>
      <a-button href="#/sessions" @click="open = false">{{ t('sessions') }}</a-button>
      <a-button :loading="leave.busy.value" @click="leave.run()">{{ t('signOut') }}</a-button>
    </template>
  </a-modal>
</template>

<style scoped>
.account {
  display: flex;
  gap: 8px;
  align-items: center;
  flex: none;
  max-width: 220px;
  height: 40px;
  padding: 0 8px;
}
</style>
