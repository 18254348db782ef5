/** What a definition can refer to. Each list is fetched when an editor first shows it. */
import { shallowReactive } from 'vue'
import { api, type Schemas } from '@/api/client'
import { objectOf, textOf, type JsonObject } from '@/api/json'
import { allPages, type Page } from '@/shared/loading'

export interface Option {
  value: string
  label: string
}

const query = (cursor?: string) => ({ query: { cursor, limit: 100 } })

export function makeCatalog(design: Schemas['Design']) {
  const answers = shallowReactive(new Map<string, unknown>())
  const asked = new Set<string>()

  /** Undefined until it arrives. Where the caller may not list something, its name can still be typed. */
  function lazily<T>(key: string, load: () => Promise<T>) {
    if (!asked.has(key)) {
      asked.add(key)
      load().then(
        (answer) => answers.set(key, answer),
        () => undefined,
      )
    }
    return answers.get(key) as T | undefined
  }
  const list = <T>(key: string, load: (cursor?: string) => Promise<Page<T>>) => lazily(key, () => allPages(load)) ?? []
  const options = (items: { name: string; title?: string }[]) =>
    items.map((item) => ({ value: item.name, label: item.title ?? item.name }))

  const collections = () => list('collections', (cursor) => api.get('/v1/collections', query(cursor)))
  const definitions = () => list('definitions', (cursor) => api.get('/v1/workflow-definitions', query(cursor)))

  function formSchema(name: string): JsonObject | undefined {
    if (Object.hasOwn(design.forms, name)) return objectOf(design.forms[name])
    const form = lazily(`form:${name}`, () => api.get('/v1/forms/{name}', { path: { name } }))
    return form && objectOf(form.schema)
  }

  return {
    formSchema,
    /** The schema of an input or output type, if it has one. */
    schemaOf(type: JsonObject): JsonObject | undefined {
      const form = type.collection ? collections().find((one) => one.name === type.collection)?.form : textOf(type.form)
      return form ? formSchema(form) : type.schema ? objectOf(type.schema) : undefined
    },
    forms: () => {
      const stored = list('forms', (cursor) => api.get('/v1/forms', query(cursor)))
      const imported = Object.keys(design.forms).filter((name) => !stored.some((form) => form.name === name))
      return options([...imported.map((name) => ({ name })), ...stored])
    },
    collections: () => options(collections()),
    categories: () => options(list('categories', (cursor) => api.get('/v1/categories', query(cursor)))),
    queues: () => options(list('queues', (cursor) => api.get('/v1/queues', query(cursor)))),
    calendars: () => options(list('calendars', (cursor) => api.get('/v1/calendars', query(cursor)))),
    tables: () => options(list('tables', (cursor) => api.get('/v1/tables', query(cursor)))),
    totals: () => options(list('totals', (cursor) => api.get('/v1/totals', query(cursor)))),
    expressions: () => list('expressions', (cursor) => api.get('/v1/expressions', query(cursor))),
    callable: () => options(definitions().filter((one) => one.latest_version && one.id !== design.id)),
    versions: (id: string) =>
      list(`versions:${id}`, (cursor) =>
        api.get('/v1/workflow-definitions/{definition_id}/versions', { path: { definition_id: id }, ...query(cursor) }),
      ).map(({ version }) => ({ value: version, label: version })),
  }
}
