/** Everything that a request's page shows. */
import { api, type Schemas } from '@/api/client'
import { objectOf, textOf, type JsonObject } from '@/api/json'
import { rememberHistory } from '@/files/known'
import { flattened } from '@/forms/schema'
import { dataOf, findCell, labelOf, readDrawing, type Drawing } from '@/graph/drawing'
import { t as shapes } from '@/graph/messages'
import { me } from '@/session/session'
import { allPages } from '@/shared/loading'

export type HistoryEvent = Schemas['HistoryEvent']
export type Task = Schemas['TaskDetail']

export interface InstanceDetail {
  request: Schemas['Instance']
  progress: Schemas['Progress']
  events: HistoryEvent[]
  drawing: Drawing
  schema: JsonObject
  /** The reader's unfinished tasks, open ones first, then an approval that they can still recall. */
  tasks: Task[]
}

async function ownTasks(request: Schemas['Instance'], events: HistoryEvent[]): Promise<Task[]> {
  const user = me.value?.user?.id
  if (!user || request.status !== 'running') return []
  const unfinished = request.tasks.filter((task) => task.assignee === user).map((task) => task.id)
  const approved = events.findLast((event) => event.type === 'task.approved' && event.assignee === user)?.task_id
  const ids = approved ? [...unfinished, approved] : unfinished
  const tasks = await Promise.all(ids.map((task_id) => api.get('/v1/tasks/{task_id}', { path: { task_id } })))
  const inState = (state: Task['state']) => tasks.filter((task) => task.state === state)
  return [...inState('open'), ...inState('waiting'), ...inState('done').filter((task) => task.actions.length)]
}

export async function loadInstanceDetail(instance_id: string): Promise<InstanceDetail> {
  const [path, query] = [{ instance_id }, { archived: true }]
  const [request, progress, events] = await Promise.all([
    api.get('/v1/instances/{instance_id}', { path, query }),
    api.get('/v1/instances/{instance_id}/progress', { path, query }),
    allPages((cursor) => api.get('/v1/instances/{instance_id}/history', { path, query: { ...query, cursor } })),
  ])
  rememberHistory(instance_id, events)
  const [drawing, schema] = [readDrawing(progress.graph), flattened(objectOf(progress.schema))]
  return { request, progress, events, drawing, schema, tasks: await ownTasks(request, events) }
}

export function stepTitle({ drawing }: InstanceDetail, nodeId: string | null | undefined): string {
  const node = findCell(drawing.nodes, nodeId ?? '')
  if (!node) return nodeId ?? ''
  const unnamed = node.shape === 'wf-start' || node.shape === 'wf-end' ? shapes(node.shape) : (nodeId ?? '')
  return textOf(dataOf(node).title) || labelOf(node) || unnamed
}

export const isStart = ({ drawing }: InstanceDetail, nodeId: string) =>
  findCell(drawing.nodes, nodeId)?.shape === 'wf-start'
