import 'ant-design-vue/dist/reset.css'
import './shell/base.css'

import { createApp } from 'vue'

import { takeAnswer } from './session/provider'
import { restoreSession } from './session/session'
import { asLoad, pageLoaded } from './shared/loading'
import AppRoot from './shell/AppRoot.vue'
import { makeRouter } from './shell/router'
import { loadCatalogue } from './wording/catalogue'

// An identity provider's answer is in the address that the router will read, so it is taken out first.
void asLoad(restoreSession(takeAnswer()))
const router = makeRouter()
createApp(AppRoot).use(router).mount('#app')
void Promise.allSettled([router.isReady()]).then(pageLoaded).then(loadCatalogue)
