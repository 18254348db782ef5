/** The conditions that the builder can show: comparisons of a field with a value, in groups. */
import { exact, isObject, parseJson, stringifyJson, type Json } from '@/api/json'

export const OPERATORS = ['==', '!=', '>', '>=', '<', '<=', 'in', 'not in', 'contains'] as const
export type Operator = (typeof OPERATORS)[number]

export interface Comparison {
  field: string
  op: Operator
  /** Undefined while the row is unfinished. It is written with the gap, so that the checks point at it. */
  value: Json | undefined
}
export interface Group {
  join: 'and' | 'or'
  negated: boolean
  parts: Clause[]
}
export type Clause = Comparison | Group

export const isGroup = (clause: Clause): clause is Group => 'parts' in clause
const groupOf = (clause: Clause): Group => (isGroup(clause) ? clause : { join: 'and', negated: false, parts: [clause] })
const negate = (clause: Clause): Group => ({ ...groupOf(clause), negated: !groupOf(clause).negated })

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`
const SEGMENT = String.raw`${NAME}|\x60(?:[^\x60\\]|\\.)+\x60`
const TEXT = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
const PATH = String.raw`(?:\$starter|${SEGMENT})(?:\.(?:${SEGMENT}))*`
const TOKEN = new RegExp(String.raw`${TEXT}|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|${PATH}|[=!<>]=|&&|\|\||\S`, 'giu')
const KEYWORD = /^(and|or|not|in|contains|true|false|null)$/i
const whole = (pattern: string) => new RegExp(`^(?:${pattern})$`, 'u')
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

const quote = (text: string, mark: string) =>
  mark + text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`).replaceAll('\n', '\\n') + mark
const unquote = (text: string) => text.slice(1, -1).replace(/\\(.)/g, (_, mark: string) => ESCAPES[mark] ?? mark)

class BeyondTheBuilder extends Error {}

class Reader {
  constructor(readonly tokens: string[]) {}

  private take(...words: string[]) {
    return words.includes(this.tokens[0]?.toLowerCase() ?? '') ? this.tokens.shift()?.toLowerCase() : undefined
  }

  private need(...words: string[]) {
    const word = this.take(...words)
    if (word === undefined) throw new BeyondTheBuilder()
    return word
  }

  joined(join: Group['join'] = 'or'): Clause {
    const next = () => (join === 'or' ? this.joined('and') : this.clause())
    const parts: [Clause, ...Clause[]] = [next()]
    while (this.take(join, join === 'or' ? '||' : '&&')) parts.push(next())
    return parts.length > 1 ? { join, negated: false, parts } : parts[0]
  }

  private clause(): Clause {
    if (this.take('not')) return negate(this.clause())
    // `!` binds tighter than a comparison, so it can only deny a bracket.
    if (this.tokens[1] === '(' && this.take('!')) return negate(this.clause())
    if (!this.take('(')) return this.comparison()
    const inner = this.joined()
    this.need(')')
    return inner
  }

  private comparison(): Comparison {
    const path = this.tokens.shift() ?? ''
    if (!whole(PATH).test(path) || KEYWORD.test(path)) throw new BeyondTheBuilder()
    const names = path.match(new RegExp(String.raw`\$starter|${SEGMENT}`, 'gu')) ?? []
    if (names.some((name) => name.includes('.'))) throw new BeyondTheBuilder()
    const field = names.map((name) => (name.startsWith('`') ? unquote(name) : name)).join('.')
    const op = this.take('not') ? `not ${this.need('in')}` : this.need(...OPERATORS)
    return { field, op: op as Operator, value: this.value() }
  }

  private value(): Json {
    if (this.take('[')) {
      const items: Json[] = []
      while (!this.take(']')) {
        if (items.length) this.need(',')
        items.push(this.value())
      }
      return items
    }
    const word = this.take('true', 'false', 'null')
    if (word) return parseJson(word)
    const token = this.tokens.shift() ?? ''
    const value = whole(TEXT).test(token) ? unquote(token) : exact(token)
    if (value === undefined) throw new BeyondTheBuilder()
    return value
  }
}

function readClause(source: Json | undefined): Clause {
  if (typeof source === 'string') {
    if (source.trimStart().startsWith('{')) return readClause(parseJson(source))
    const reader = new Reader(source.replace(/^\s*\$\{(.*)\}\s*$/s, '$1').match(TOKEN) ?? [])
    const clause = reader.joined()
    if (!reader.tokens.length) return clause
  } else if (isObject(source)) {
    const { field, op, value } = source
    const join = source.and ? 'and' : 'or'
    const parts = source[join]
    if (Array.isArray(parts)) return { join, negated: false, parts: parts.map(readClause) }
    if (source.not) return negate(readClause(source.not))
    const known = OPERATORS.find((one) => one === op)
    if (typeof field === 'string' && known && !isObject(value)) return { field, op: known, value }
  }
  throw new BeyondTheBuilder()
}

/** A condition in either of its forms, or undefined if it says more than the builder can show. */
export function readCondition(source: Json | undefined): Group | undefined {
  if ((source ?? '') === '') return { join: 'and', negated: false, parts: [] }
  try {
    return groupOf(readClause(source))
  } catch (error) {
    if (error instanceof BeyondTheBuilder || error instanceof SyntaxError) return undefined
    throw error
  }
}

export function writeField(field: string): string {
  const isPlain = (name: string) =>
    name === '' || name === '$starter' || (whole(NAME).test(name) && !KEYWORD.test(name))
  return field
    .split('.')
    .map((name) => (isPlain(name) ? name : quote(name, '`')))
    .join('.')
}

function writeValue(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(writeValue).join(', ')}]`
  return typeof value === 'string' ? quote(value, '"') : value === undefined ? '' : String(value)
}

export function writeCondition(clause: Clause, nested = false): string {
  if (!isGroup(clause)) return `${writeField(clause.field)} ${clause.op} ${writeValue(clause.value)}`
  const text = clause.parts.map((part) => writeCondition(part, true)).join(clause.join === 'and' ? ' && ' : ' || ')
  if (text && clause.negated) return `!(${text})`
  return nested && clause.parts.length > 1 ? `(${text})` : text
}

/** A condition as text, whichever form it is stored in. */
export function conditionText(source: Json | undefined): string {
  if (typeof source === 'string' && !source.trimStart().startsWith('{')) return source
  const group = readCondition(source)
  return group ? writeCondition(group) : typeof source === 'string' ? source : stringifyJson(source)
}
