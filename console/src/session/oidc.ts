/** Sign-in at an identity provider: the authorization code flow with PKCE. */
import { UserManager, WebStorageStateStore, type User } from 'oidc-client-ts'

import type { Reply } from '@/api/client'

import { ISSUER } from './session'

export type Issuer = Reply<'get', '/v1/sign-in'>['issuers'][number]

const stored = () => JSON.parse(localStorage.getItem(ISSUER) ?? '{}') as Issuer

let current: UserManager | undefined

function managerOf({ issuer, client_id, audience }: Issuer) {
  current?.stopSilentRenew()
  current = new UserManager({
    authority: issuer,
    client_id: client_id ?? '',
    redirect_uri: `${location.origin}/`,
    scope: 'openid profile email',
    extraQueryParams: audience === client_id ? {} : { audience },
    userStore: new WebStorageStateStore({ store: localStorage }),
  })
  return current
}

/** An ID token is addressed to the client, and an access token to the API. */
const tokenOf = (user: User, issuer: Issuer) =>
  (issuer.audience === issuer.client_id ? user.id_token : user.access_token) ?? ''

export async function leaveFor(issuer: Issuer) {
  localStorage.setItem(ISSUER, JSON.stringify(issuer))
  await managerOf(issuer).signinRedirect({ state: location.hash })
}

async function comeBack(manager: UserManager) {
  const answer = location.href
  history.replaceState(null, '', '/')
  const user = await manager.signinRedirectCallback(answer)
  history.replaceState(null, '', `/${String(user.state ?? '')}`)
  return user
}

/** The token of the person who has just come back from the provider, or who signed in earlier. */
export async function resume(onRenewed: (token: string) => void): Promise<string> {
  const issuer = stored()
  const manager = managerOf(issuer)
  let user = await (new URLSearchParams(location.search).has('state') ? comeBack(manager) : manager.getUser())
  if (user?.expired) user = user.refresh_token ? await manager.signinSilent() : null
  manager.events.addUserLoaded((renewed) => onRenewed(tokenOf(renewed, issuer)))
  return user ? tokenOf(user, issuer) : ''
}

export async function forget() {
  await managerOf(stored()).removeUser()
  localStorage.removeItem(ISSUER)
}
