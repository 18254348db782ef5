/** The calls behind the two short lists that definitions draw on: categories and saved expressions. */
import { api, ifMatch, type Editable, type Schemas } from '@/api/client'
import type { JsonObject } from '@/api/json'
import type { Page } from '@/shared/loading'
import { common } from '@/shared/messages'
import { t } from './messages'

export interface LibraryItem extends Editable {
  name: string
}

export interface Library<T> {
  kind: 'categories' | 'expressions'
  blank: T
  fields: () => Record<string, JsonObject>
  list: (cursor?: string) => Promise<Page<T>>
  read: (item: T) => Promise<T>
  create: (item: T) => Promise<unknown>
  update: (changes: Partial<T>, headers: Record<string, string>, item: T) => Promise<T>
  remove: (item: T) => Promise<unknown>
}

export const categories: Library<Schemas['Category']> = {
  kind: 'categories',
  blank: { name: '', title: '', order: 0 },
  fields: () => ({ title: { title: common('name') }, order: { title: t('order') } }),
  list: (cursor) => api.get('/v1/categories', { query: { cursor } }),
  read: ({ name }) => api.get('/v1/categories/{name}', { path: { name } }),
  create: (body) => api.post('/v1/categories', { body }),
  update: (body, headers, { name }) => api.put('/v1/categories/{name}', { path: { name }, body, headers }),
  remove: (item) => api.delete('/v1/categories/{name}', { path: { name: item.name }, headers: ifMatch(item) }),
}

export const expressions: Library<Schemas['SavedExpression']> = {
  kind: 'expressions',
  blank: { name: '', expression: '', description: '' },
  fields: () => ({ expression: { title: t('expression') }, description: { title: common('description') } }),
  list: (cursor) => api.get('/v1/expressions', { query: { cursor } }),
  read: ({ name }) => api.get('/v1/expressions/{name}', { path: { name } }),
  create: (body) => api.post('/v1/expressions', { body }),
  update: (body, headers, { name }) => api.put('/v1/expressions/{name}', { path: { name }, body, headers }),
  remove: (item) => api.delete('/v1/expressions/{name}', { path: { name: item.name }, headers: ifMatch(item) }),
}
