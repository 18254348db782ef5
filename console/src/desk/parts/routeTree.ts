import type { Schemas } from '@/api/client'

export type Step = Schemas['PreviewStep']
/** A step, or the branches of a fork, which run at the same time. */
export type Stage = { step: Step; branches?: undefined } | { step?: undefined; branches: Stage[][] }

/** Nests a preview's steps by their branches. A fork with steps on only one branch is a plain sequence. */
export function routeTree(steps: Step[], depth = 0): Stage[] {
  const forkOf = (step: Step) => step.branches[depth]?.fork
  return steps.flatMap((step): Stage[] => {
    if (forkOf(step) === undefined) return [{ step }]
    const inFork = steps.filter((other) => forkOf(other) === forkOf(step))
    if (inFork[0] !== step) return []
    const edgeOf = (each: Step) => each.branches[depth]?.edge
    const branches = [...new Set(inFork.map(edgeOf))].map((edge) => inFork.filter((each) => edgeOf(each) === edge))
    const nested = branches.map((branch) => routeTree(branch, depth + 1))
    return nested.length > 1 ? [{ branches: nested }] : nested.flat()
  })
}
