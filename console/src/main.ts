import 'ant-design-vue/dist/reset.css'
import './shell/base.css'

import { createApp } from 'vue'

import { restoreSession } from './session/session'
import AppRoot from './shell/AppRoot.vue'
import { makeRouter } from './shell/router'

// The session comes first: an identity provider's answer is in the address that the router will read.
void restoreSession().then(() => createApp(AppRoot).use(makeRouter()).mount('#app'))
