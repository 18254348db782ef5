/** Going to an identity provider and coming back. The server does everything else. */
import { api } from '@/api/client'
import { signedIn } from './session'
import { t } from './messages'

const RETURN_TO = 'signoff.returnTo'

/** With `fresh`, the provider asks who the person is even if it knows them already. */
export async function leaveFor(issuer: string, fresh: boolean) {
  const { url } = await api.post('/v1/sessions/oidc', { body: { issuer, fresh } })
  sessionStorage.setItem(RETURN_TO, location.search + location.hash)
  location.assign(url)
}

/** Takes the provider's answer out of the address, and gives what finishes the sign-in. */
export function takeAnswer() {
  const { state, code, iss, error, error_description } = Object.fromEntries(new URLSearchParams(location.search))
  if (!state) return undefined
  history.replaceState(null, '', `/${sessionStorage.getItem(RETURN_TO) ?? ''}`)
  return async () => {
    if (!code) throw new Error(t('providerRefused', { reason: error_description ?? error }))
    await api.post('/v1/sessions/oidc/confirm', { body: { state, code, iss } })
    await signedIn()
  }
}
