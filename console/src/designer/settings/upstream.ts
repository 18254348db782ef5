import { dataOf, idOf, nodeAt, type Drawing } from '@/graph/drawing'

/** The start and the human approvals that can come before a node. The checks say whether a return to one is sound. */
export function returnTargets(drawing: Drawing, id: string): string[] {
  const before = new Set([id])
  for (const reached of before) {
    for (const edge of drawing.edges) if (nodeAt(edge, 'target') === reached) before.add(nodeAt(edge, 'source'))
  }
  before.delete(id)
  const waits = drawing.nodes.filter(
    (node) => node.shape === 'wf-approval' && (dataOf(node).approveType ?? 'human') === 'human',
  )
  return [
    ...drawing.nodes.filter((node) => node.shape === 'wf-start'),
    ...waits.filter((node) => before.has(idOf(node))),
  ].map(idOf)
}
