import { useIntervalFn, usePreferredReducedMotion } from '@vueuse/core'
import { onUnmounted, ref } from 'vue'

import { routeHighlights, type Highlights } from '@/graph/highlights'

import type { Studio } from './studio'

const STEP_MS = 450

/** Lights a run on the canvas node by node. `finale` is laid over it at the end. */
export function usePlayback({ drawing, spotlight }: Studio) {
  const motion = usePreferredReducedMotion()
  const step = ref(0)
  let run: { route: string[]; finale: Highlights } | undefined

  function advance() {
    if (!run) return
    const reached = run.route.slice(0, ++step.value)
    const ended = step.value > run.route.length
    const top = ended ? run.finale : { [reached.at(-1) ?? '']: { tone: 'current' as const } }
    spotlight.value = { ...routeHighlights(drawing.value, reached, 'passed'), ...top }
    if (ended) timer.pause()
  }
  const timer = useIntervalFn(advance, STEP_MS, { immediate: false })

  function play(route: string[], finale: Highlights) {
    run = { route, finale }
    step.value = motion.value === 'reduce' ? route.length : 0
    timer.resume()
    advance()
  }

  function stop() {
    timer.pause()
    if (run) spotlight.value = undefined
    run = undefined
  }

  onUnmounted(stop)
  return { step, play, stop }
}
