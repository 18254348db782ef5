// A real OpenID Connect provider on loopback. Its sign-in page takes any name with any password.
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'

const [port, signoff] = process.argv.slice(2)
const library = createRequire(new URL('../../console/package.json', import.meta.url)).resolve('oidc-provider')
const { default: Provider } = await import(pathToFileURL(library).href)

const client = {
  client_id: 'console',
  client_secret: 'a-secret-for-tests',
  redirect_uris: [`${signoff}/`],
  post_logout_redirect_uris: [`${signoff}/`],
}
new Provider(`http://localhost:${port}`, {
  clients: [client],
  claims: { email: ['email', 'email_verified'] },
  pkce: { required: () => true },
  findAccount: (_, name) => ({
    accountId: name,
    claims: () => ({ sub: name, email: `${name}@example.com`, email_verified: name !== 'unverified' }),
  }),
}).listen(port, '127.0.0.1')
