/** A decision table as the grid edits it. Every change gives a new table, in which rows and columns stay in step. */
import type { Schemas } from '@/api/client'
import type { Json } from '@/api/json'

export type Input = Schemas['TableInput']
export type Output = Schemas['TableOutput']
export interface Row {
  when: string[]
  then: Json[]
}
export interface Content {
  inputs: Input[]
  outputs: Output[]
  rows: Row[]
  hit_policy: Schemas['DecisionTable']['hit_policy']
  partial: boolean
}

export const INPUT_TYPES = ['number', 'integer', 'string', 'boolean', 'date'] as const
export const OUTPUT_TYPES = ['people', ...INPUT_TYPES] as const
export const HIT_POLICIES = ['unique', 'first', 'collect'] as const

const blankOutput = ({ type }: Output): Json => (type === 'people' ? [] : null)

export function contentOf(table?: Schemas['TableContent']): Content {
  return {
    inputs: table?.inputs ?? [{ field: 'amount', type: 'number' }],
    outputs: table?.outputs ?? [{ name: 'approvers', type: 'people' }],
    rows: (table?.rows ?? []) as Row[],
    hit_policy: table?.hit_policy ?? 'unique',
    partial: table?.partial ?? false,
  }
}

export const blankRow = ({ inputs, outputs }: Content): Row => ({
  when: inputs.map(() => '-'),
  then: outputs.map(blankOutput),
})

/** Adds a column if `index` is past the last one, and removes the column if `input` is undefined. */
export function withInput(table: Content, index: number, input?: Input): Content {
  const put = <T>(list: T[], item: T) => (input ? list.toSpliced(index, 1, item) : list.toSpliced(index, 1))
  const rows = table.rows.map((row) => ({ ...row, when: put(row.when, row.when[index] ?? '-') }))
  return { ...table, inputs: put(table.inputs, input as Input), rows }
}

/** Like `withInput`. A cell keeps its value when its type changes, so that a wrong choice loses nothing. */
export function withOutput(table: Content, index: number, output?: Output): Content {
  const put = <T>(list: T[], item: T) => (output ? list.toSpliced(index, 1, item) : list.toSpliced(index, 1))
  const rows = table.rows.map((row) => ({
    ...row,
    then: put(row.then, row.then[index] ?? (output ? blankOutput(output) : null)),
  }))
  return { ...table, outputs: put(table.outputs, output as Output), rows }
}
