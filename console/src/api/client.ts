/** The API, typed from its OpenAPI document. Replies come out of their envelopes; refusals throw `ApiError`. */
import { HeldForReview } from './errors'
import { isObject, objectOf, textOf } from './json'
import type { components, paths } from './schema'
import { command, read, send, type Call } from './transport'

export type Schemas = components['schemas']

type Method = 'get' | 'post' | 'put' | 'patch' | 'delete'
export type Route<M extends Method> = { [P in keyof paths]: paths[P][M] extends object ? P : never }[keyof paths]
type Content<R> = R extends { content: { 'application/json': infer T } } ? T : unknown
type Unwrapped<T> = T extends { data: infer D } ? D : T

export type Reply<M extends Method, P extends keyof paths> = paths[P][M] extends { responses: { 200: infer R } }
  ? Unwrapped<Content<R>>
  : never
export type Body<M extends Method, P extends keyof paths> = paths[P][M] extends { requestBody?: infer B }
  ? Content<NonNullable<B>>
  : never

interface Options<M extends Method, P extends keyof paths> {
  path?: Record<string, string | number>
  query?: paths[P][M] extends { parameters: { query?: infer Q } } ? Q : never
  body?: Body<M, P>
  headers?: Record<string, string>
}

function callOf<M extends Method, P extends keyof paths>(method: M, route: P, options: Options<M, P>): Call {
  const stated = Object.entries(options.query ?? {}).filter(([, value]) => (value ?? '') !== '')
  const path = route.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String(options.path?.[name] ?? '')
    // The gateway decodes a path before routing it, and a browser resolves dots, so such an id goes in the query.
    if (!/[/?#%]|^\.\.?$/.test(value)) return encodeURIComponent(value)
    stated.push([`path.${name}`, value])
    return '-'
  })
  const query = String(new URLSearchParams(stated.map(([name, value]) => [name, String(value)])))
  const url = query ? `${path}?${query}` : path
  return { method: method.toUpperCase(), url, body: options.body, headers: options.headers }
}

const verb =
  <M extends Method>(method: M) =>
  async <P extends Route<M>>(route: P, options: Options<M, P> = {}) => {
    const call = callOf(method, route, options)
    const reply = await (method === 'get' ? send(call).then(read) : command(call))
    const { change } = objectOf(objectOf(reply).data)
    if (isObject(change)) throw new HeldForReview(textOf(change.id), textOf(change.number))
    return (isObject(reply) && 'data' in reply && !route.startsWith('/api/') ? reply.data : reply) as Reply<M, P>
  }

export interface Editable {
  etag?: string
}

/** No resource has this tag, so a `PUT` that must match it can only create one. */
export const NO_RESOURCE: Editable = { etag: '"0"' }

/** The headers that refuse a change if the resource is no longer as it was read. */
export const ifMatch = ({ etag = '' }: Editable) => ({ 'If-Match': etag })

export const api = {
  get: verb('get'),
  post: verb('post'),
  put: verb('put'),
  patch: verb('patch'),
  delete: verb('delete'),
  /** A reply's bytes as they were sent, for downloads. */
  file: async <P extends Route<'get'>>(route: P, options: Options<'get', P> = {}) =>
    (await send(callOf('get', route, options))).blob(),
}
