/** Sends calls so that a double click, or a retry after a lost answer, acts once. */
import { ref } from 'vue'

import { ApiError, refusal } from './errors'
import { parseJson, stringifyJson, type Json } from './json'

const RETRY_AFTER_MS = [300, 1200]
const DOUBLE_CLICK_MS = 600

/** Whom the page was drawn for. Tabs share one cookie, so the server refuses a call if it is now someone else's. */
export const drawnFor = ref('')
/** Set when the session has ended, or when a command needs a more recent sign-in. */
export const signInNeeded = ref<'ended' | 'recent'>()

export interface Call {
  method: string
  url: string
  body?: unknown
  headers?: Record<string, string>
}

async function attempt({ method, url, body, headers }: Call): Promise<Response> {
  const raw = body === undefined || body instanceof FormData || body instanceof Blob
  const response = await fetch(url, {
    method,
    body: raw ? body : stringifyJson(body),
    headers: {
      ...(drawnFor.value && { 'Signoff-Caller': drawnFor.value }),
      ...(!raw && { 'Content-Type': 'application/json' }),
      ...headers,
    },
  }).catch((error: Error) => Promise.reject(new ApiError(0, 'UNREACHABLE', error.message)))
  if (response.ok) return response
  const error = refusal(
    response.status,
    response.headers.get('Content-Type')?.includes('json') ? await read(response) : null,
  )
  if (response.status === 401 && drawnFor.value) signInNeeded.value ??= 'ended'
  if (error.code === 'REAUTHENTICATION_REQUIRED') signInNeeded.value ??= 'recent'
  throw error
}

export async function send(call: Call): Promise<Response> {
  const repeatable = call.method === 'GET' || call.headers?.['Idempotency-Key'] !== undefined
  for (const pause of repeatable ? RETRY_AFTER_MS : []) {
    try {
      return await attempt(call)
    } catch (error) {
      if (!(error instanceof ApiError && error.uncertain)) throw error
      await new Promise((resume) => setTimeout(resume, pause))
    }
  }
  return attempt(call)
}

export async function read(response: Response): Promise<Json> {
  const text = await response.text()
  return text ? parseJson(text) : null
}

const unsettledKeys = new Map<string, string>()
const inFlight = new Map<string, Promise<Json>>()
let latest: { identity: string; key: string; at: number } | undefined

/** A call that changes something. Its key lasts until the server has given a definite answer, and for a double click beyond that. */
export function command(call: Call): Promise<Json> {
  if (call.body instanceof FormData || call.body instanceof Blob) return keyed(call, crypto.randomUUID())
  const identity = stringifyJson([drawnFor.value, call.method, call.url, call.body, call.headers])
  const running = inFlight.get(identity)
  if (running) return running
  const justDone = latest?.identity === identity && Date.now() - latest.at < DOUBLE_CLICK_MS ? latest.key : undefined
  const key = unsettledKeys.get(identity) ?? justDone ?? crypto.randomUUID()
  unsettledKeys.delete(identity)
  const reply = keyed(call, key)
    .then((body) => {
      latest = { identity, key, at: Date.now() }
      return body
    })
    .catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.uncertain) unsettledKeys.set(identity, key)
      throw error
    })
    .finally(() => inFlight.delete(identity))
  inFlight.set(identity, reply)
  return reply
}

const keyed = (call: Call, key: string) =>
  send({ ...call, headers: { 'Idempotency-Key': key, ...call.headers } }).then(read)
