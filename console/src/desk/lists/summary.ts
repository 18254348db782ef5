/** The summary fields of tasks and requests. */
import { isExact, objectOf, textOf, type Exact, type Json } from '@/api/json'
import { displayed } from '@/forms/display'
import { sumOf } from '@/shared/numbers'

export interface Summarised {
  definition_id: string
  summary?: Record<string, unknown>
  summary_schemas?: Record<string, unknown>
}

function schemaOf(row: Summarised, field: string) {
  const schema = objectOf(row.summary_schemas?.[field])
  return { schema, label: textOf(schema.title) || field }
}

export const summaryOf = (row: Summarised) =>
  Object.entries(row.summary ?? {}).map(([field, value]) => {
    const { schema, label } = schemaOf(row, field)
    return { field, label, text: displayed(value as Json, schema) }
  })

/** A row's amount is its first summary field that holds a number. Processes and currencies are summed apart. */
export function sumsOf(rows: Summarised[]) {
  const groups = new Map<string, { row: Summarised; field: string; amounts: Exact[] }>()
  for (const row of rows) {
    const [field, amount] = Object.entries(row.summary ?? {}).find(([, value]) => isExact(value)) ?? []
    if (field === undefined) continue
    const key = JSON.stringify([row.definition_id, field, row.summary?.currency])
    if (!groups.has(key)) groups.set(key, { row, field, amounts: [] })
    groups.get(key)?.amounts.push(amount as Exact)
  }
  return [...groups].map(([key, { row, field, amounts }]) => {
    const { schema, label } = schemaOf(row, field)
    const text = `${displayed(sumOf(amounts), schema)} ${textOf(row.summary?.currency)}`.trim()
    return { key, definition: row.definition_id, label, text, n: amounts.length }
  })
}
