/** Who is signed in. */
import { computed, ref, shallowRef } from 'vue'

import { api, type Reply } from '@/api/client'
import { hasStatus, refusal } from '@/api/errors'
import { objectOf } from '@/api/json'
import { drawnFor, read, signInNeeded } from '@/api/transport'
import { say } from '@/shared/i18n'

interface DemoUser {
  id: string
  name: string
  description: string
  token: string
}

/** Keeps the demo from signing its first user in again. */
const SIGNED_OUT = 'signoff.signedOut'

export const isRestored = ref(false)
export const changesElsewhere = ref(0)
export const me = shallowRef<Reply<'get', '/v1/me'>>()
export const myName = computed(() => me.value?.user?.name ?? say(['API credential', 'API 凭证']))
export const demoUsers = shallowRef<DemoUser[]>([])
export const signInFailure = shallowRef<unknown>()
/** Changes with the caller, so that nothing of one person's pages is shown to the next. */
export const sessionNumber = ref(0)

type Permission = NonNullable<typeof me.value>['permissions'][number]

/** Whether the caller holds any of the permissions. */
export const can = (...permissions: Permission[]) => permissions.some((one) => me.value?.permissions.includes(one))
/** Whether a grant gives the caller this right on any process. */
export const hasRight = (right: 'design' | 'manage') => Boolean(me.value?.rights.includes(right))
export const canBrowseProcesses = () =>
  can('workflows:definitions:read', 'workflows:definitions:publish') || hasRight('design') || hasRight('manage')
export const isPerson = () => Boolean(me.value?.user)

type Me = NonNullable<typeof me.value>
const nameOfCaller = (caller: Me) =>
  encodeURIComponent(`${caller.namespace_id}/${caller.user?.id ?? caller.credential_id}`)

/** Whoever the browser's cookie belongs to, which may not be the person whom this page was drawn for. */
export async function cookieHolder(): Promise<Me | undefined> {
  const response = await fetch('/v1/me')
  const reply = await read(response)
  if (response.status === 401) return undefined
  if (!response.ok) throw refusal(response.status, reply)
  return objectOf(reply).data as unknown as Me
}

/** Draws the console for this caller, or for nobody. */
export function adopt(caller: Me | undefined) {
  const name = caller ? nameOfCaller(caller) : ''
  if (name !== drawnFor.value) sessionNumber.value++
  drawnFor.value = name
  signInNeeded.value = signInFailure.value = undefined
  me.value = caller
}

const tabs = new BroadcastChannel('signoff.session')
// Another tab has signed in or out. This one goes on only if the cookie is still its own person's.
tabs.onmessage = async () => {
  const holder = await cookieHolder()
  adopt(holder && nameOfCaller(holder) === drawnFor.value ? holder : undefined)
  changesElsewhere.value++
}

/** Call this once a reply has set the cookie. */
export async function signedIn() {
  localStorage.removeItem(SIGNED_OUT)
  adopt(await cookieHolder())
  tabs.postMessage('changed')
  if (!me.value) throw new Error(say(['This browser does not keep Signoff’s cookie', '浏览器未保存 Signoff 的 Cookie']))
}

export async function signInWithToken(token: string) {
  await api.post('/v1/sessions', { headers: { Authorization: `Bearer ${token}` } })
  await signedIn()
}

export async function signOut() {
  const ended = await api.delete('/v1/sessions/current').catch((error: unknown) => {
    if (!hasStatus(error, 401)) throw error
  })
  localStorage.setItem(SIGNED_OUT, 'true')
  adopt(undefined)
  tabs.postMessage('changed')
  if (ended?.provider_url) location.assign(ended.provider_url)
}

async function findDemoUsers(): Promise<DemoUser[]> {
  const response = await fetch('/_dev/demo')
  return response.ok ? ((await response.json()) as { users: DemoUser[] }).users : []
}

/** `answer` finishes a sign-in that an identity provider has just sent the person back from. */
export async function restoreSession(answer?: () => Promise<void>) {
  // Earlier releases kept tokens here, and none may be left behind.
  for (const key of Object.keys(localStorage))
    if (/^(signoff\.(token|issuer)$|oidc\.)/.test(key)) localStorage.removeItem(key)
  try {
    const [demo, holder] = await Promise.all([findDemoUsers().catch(() => []), cookieHolder()])
    demoUsers.value = demo
    if (answer) await answer()
    else if (!holder && demo[0] && !localStorage.getItem(SIGNED_OUT)) await signInWithToken(demo[0].token)
    else adopt(holder)
  } catch (error) {
    signInFailure.value = error
  }
  isRestored.value = true
}
