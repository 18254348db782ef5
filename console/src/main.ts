import 'ant-design-vue/dist/reset.css'
import './shell/base.css'

import { createApp } from 'vue'

import { takeAnswer } from './session/provider'
import { restoreSession } from './session/session'
import AppRoot from './shell/AppRoot.vue'
import { makeRouter } from './shell/router'

// An identity provider's answer is in the address that the router will read, so it is taken out first.
void restoreSession(takeAnswer())
createApp(AppRoot).use(makeRouter()).mount('#app')
