import { beforeEach, expect, test, vi } from 'vitest'
import { effectScope, nextTick, ref, shallowRef } from 'vue'

import { exact, type JsonObject } from '@/api/json'
import { me } from '@/session/session'

import { useUnsent } from './unsent'

vi.mock('@/session/session', async () => ({ me: (await import('vue')).shallowRef() }))

const stored = new Map<string, string>()
const signIn = (id: string, namespace_id = 'acme') => (me.value = { namespace_id, user: { id } } as typeof me.value)

/** A page that edits `saved`. Opening another stands for a reload. */
function open(saved: JsonObject | null = {}) {
  const [base, data] = [shallowRef(saved), ref({})]
  const unsent = effectScope().run(() =>
    useUnsent('form', { data }, () => (base.value ? { data: base.value } : undefined)),
  )!
  const type = (changes: JsonObject) => nextTick(() => Object.assign(data.value, changes)).then(() => nextTick())
  return { base, data, unsent, type }
}

beforeEach(() => {
  stored.clear()
  signIn('lina')
  vi.stubGlobal('sessionStorage', {
    getItem: (key: string) => stored.get(key) ?? null,
    setItem: (key: string, value: string) => stored.set(key, value),
    removeItem: (key: string) => stored.delete(key),
  })
})

test('input comes back with every digit, once the saved values have loaded', async () => {
  await open().type({ amount: exact('12345678901234567890.01') })
  const page = open(null)
  page.base.value = {}
  await nextTick()
  expect(String((page.data.value as JsonObject).amount)).toBe('12345678901234567890.01')
  expect(page.unsent).toMatchObject({ restored: true, outdated: false })
})

test('only the person who typed it gets it back', async () => {
  await open().type({ purpose: 'Taxi' })
  signIn('alex')
  expect(open().data.value).toEqual({})
  signIn('lina', 'other')
  expect(open().data.value).toEqual({})
  signIn('lina')
  expect(open().data.value).toEqual({ purpose: 'Taxi' })
})

test('only the changes are laid over newer saved values', async () => {
  await open({ name: 'A', active: true }).type({ name: 'B' })
  const page = open({ name: 'A', active: false })
  expect(page.data.value).toEqual({ name: 'B', active: false })
  expect(page.unsent.outdated).toBe(true)
})

test.each(['forget', 'discard'] as const)('nothing is kept after %s', async (end) => {
  const page = open()
  await page.type({ purpose: 'Taxi' })
  page.unsent[end]()
  await nextTick()
  expect(stored.size).toBe(0)
})
