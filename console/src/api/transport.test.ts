import { afterEach, beforeEach, expect, test, vi } from 'vitest'

import { api } from './client'
import { exact } from './json'

const server = vi.fn<(url: string, init: { body: string; headers: Record<string, string> }) => Promise<Response>>()
const reply = (body: string, status = 200) =>
  new Response(body, { status, headers: { 'Content-Type': 'application/json' } })
const keys = () => server.mock.calls.map(([, init]) => init.headers['Idempotency-Key'])
const create = (name: string) => api.post('/v1/queues', { body: { name } })

beforeEach(() => {
  vi.useFakeTimers()
  vi.stubGlobal('fetch', server.mockReset())
  server.mockImplementation(async () => reply('{"data": {}}'))
})
afterEach(() => vi.useRealTimers())

test('a double click acts once, whether or not the first answer has come', async () => {
  await Promise.all([create('twice'), create('twice')])
  await create('twice')
  expect(keys()).toHaveLength(2)
  expect(new Set(keys()).size).toBe(1)
})

test('the same command given again later is a new one', async () => {
  await create('later')
  await vi.advanceTimersByTimeAsync(5000)
  await create('later')
  expect(new Set(keys()).size).toBe(2)
})

test('a command whose answer was lost keeps its key until the server answers', async () => {
  server.mockRejectedValue(new TypeError('offline'))
  const lost = expect(create('lost')).rejects.toMatchObject({ status: 0 })
  await vi.advanceTimersByTimeAsync(60_000)
  await lost
  server.mockResolvedValue(reply('{"data": {}}'))
  await create('lost')
  expect(keys()).toHaveLength(4)
  expect(new Set(keys()).size).toBe(1)
})

test('numbers keep every digit both ways', async () => {
  const digits = '12345678901234567890.000000000000000001'
  server.mockResolvedValue(reply(`{"data": {"amount": ${digits}}}`))
  const answer = await api.post('/v1/validate', { body: { specification: { amount: exact(digits) } } })
  expect(server.mock.calls[0]?.[1].body).toBe(`{"specification":{"amount":${digits}}}`)
  expect(Object.values(answer).map(String)).toEqual([digits])
})

test.each([
  ['{"request_id": "r", "error": {"code": "STATE_CONFLICT", "message": "No", "details": {"a": 1}}}', 'STATE_CONFLICT'],
  ['{"error": {"code": "WFPKG_ID_CONFLICT", "message": "No", "details": {"a": 1}}}', 'WFPKG_ID_CONFLICT'],
  ['{"code": 409, "message": "No", "data": {"a": 1}}', '409'],
])('a refusal is read from the envelope %s', async (body, code) => {
  server.mockResolvedValue(reply(body, 409))
  await expect(api.get('/v1/me')).rejects.toMatchObject({ status: 409, code, message: 'No', details: { a: 1 } })
})

test('an id cannot change the route that it is put into', async () => {
  await api.get('/v1/users/{user_id}', { path: { user_id: '../a?b#c' } })
  expect(server.mock.calls[0]?.[0]).toBe('/v1/users/-?path.user_id=..%2Fa%3Fb%23c')
})
