/** Who is signed in. */
import { computed, ref, shallowRef } from 'vue'

import { api, type Reply } from '@/api/client'
import { bearer, bearerRefused } from '@/api/transport'
import { say } from '@/shared/i18n'

interface DemoUser {
  id: string
  name: string
  description: string
  token: string
}

const TOKEN = 'signoff.token'
/** Present while the sign-in belongs to an identity provider. */
export const ISSUER = 'signoff.issuer'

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

async function adopt(token: string) {
  const caller = await api.get('/v1/me', { headers: { Authorization: `Bearer ${token}` } })
  const samePerson =
    caller.user && caller.user.id === me.value?.user?.id && caller.namespace_id === me.value.namespace_id
  if (!samePerson && token !== bearer.value) sessionNumber.value++
  bearer.value = token
  bearerRefused.value = false
  me.value = caller
}

export async function signIn(token: string) {
  await adopt(token)
  localStorage.removeItem(ISSUER)
  localStorage.setItem(TOKEN, token)
}

export async function signOut() {
  if (localStorage.getItem(ISSUER)) await (await import('./oidc')).forget()
  // An empty token, unlike none, keeps the demo from signing its first user in again.
  localStorage.setItem(TOKEN, '')
  bearer.value = ''
  me.value = undefined
}

async function findDemoUsers(): Promise<DemoUser[]> {
  const response = await fetch('/_dev/demo')
  return response.ok ? ((await response.json()) as { users: DemoUser[] }).users : []
}

async function storedToken() {
  if (!localStorage.getItem(ISSUER)) return localStorage.getItem(TOKEN)
  return (await import('./oidc')).resume((renewed) => (bearer.value = renewed))
}

export async function restoreSession() {
  demoUsers.value = await findDemoUsers().catch(() => [])
  const newcomer = demoUsers.value[0]?.token
  try {
    const token = (await storedToken()) ?? newcomer
    // A token left by an earlier demo is unknown to this one.
    if (token) await adopt(token).catch((error: unknown) => (newcomer ? signIn(newcomer) : Promise.reject(error)))
  } catch (error) {
    signInFailure.value = error
  }
}
