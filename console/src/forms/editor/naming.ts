/** Field names, and telling the editor's owner when one changes. */
import { inject, provide, type InjectionKey } from 'vue'

const LONGEST_NAME = 48

/** "No. of days" becomes `no_of_days`. Letters of any script stay, since conditions accept them. */
export function nameFrom(label: string, taken: string[], fallback: string): string {
  const words =
    label
      .normalize('NFKC')
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  const joined = [...words.join('_')].slice(0, LONGEST_NAME).join('').replace(/_$/, '') || fallback
  const stem = /^\p{N}/u.test(joined) ? `_${joined}` : joined
  let name = stem
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`
  return name
}

export interface Naming {
  /** Whether a field's name follows its label. Only a field that was added here and never named by hand does. */
  follows: (path: string[]) => boolean
  follow: (path: string[], wanted: boolean) => void
  renamed: (from: string[], to: string[]) => void
}

const NAMING: InjectionKey<Naming> = Symbol()
export const useNaming = () => inject(NAMING)!

export function provideNaming(announce: Naming['renamed']) {
  let following: string[][] = []
  const isUnder = (path: string[], above: string[]) => above.every((name, index) => path[index] === name)
  const is = (path: string[]) => (other: string[]) => other.length === path.length && isUnder(other, path)
  provide(NAMING, {
    follows: (path) => following.some(is(path)),
    follow(path, wanted) {
      following = [...following.filter((other) => !is(path)(other)), ...(wanted ? [path] : [])]
    },
    renamed(from, to) {
      following = following.map((path) => (isUnder(path, from) ? [...to, ...path.slice(from.length)] : path))
      announce(from, to)
    },
  })
}
