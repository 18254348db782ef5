/** The paths of this tab's history entries, so that a page's own Back link can do what the browser's does. */
import { useSessionStorage } from '@vueuse/core'
import type { Router } from 'vue-router'

const paths = useSessionStorage<Record<number, string>>('signoff.history', {})
const position = (router: Router) => Number(router.options.history.state.position)

export const recordVisits = (router: Router) =>
  router.afterEach((to, _, failure) => failure || (paths.value[position(router)] = to.path))

/** The nearest earlier page whose path `matches`, and how many entries back it is. */
export function earlierPage(router: Router, matches: (path: string) => boolean) {
  for (let steps = 1, path; (path = paths.value[position(router) - steps]); steps++) {
    if (matches(path)) return { path, steps }
  }
  return undefined
}

/** Returns to the page as it was left, or opens it if the reader did not come from there. */
export function goBackTo(router: Router, address: string) {
  const earlier = earlierPage(router, (path) => path === router.resolve(address).path)
  return earlier ? router.go(-earlier.steps) : router.push(address)
}
