/** The few words that a node or an edge shows of its settings. */
import { listOf, objectOf, textOf, type JsonObject } from '@/api/json'
import { nameOf } from '@/shared/directory'
import { describeSpan } from './spans'
import { conditionText } from './conditions'
import { dataOf, EdgeType, isDefaultCondition, isGateway, labelOf, type Cell } from './drawing'
import { assigneeRulesOf, valueOf } from './keys'
import { t } from './messages'
import { FORMS, readRule } from './rules'

export function describeRule(text: string): string {
  const rule = readRule(text)
  if (!rule || rule.strategy === 'expr') return rule?.expression ?? text
  const kind = FORMS[rule.strategy].ids
  const ids = rule.ids.map((id) => (kind && kind !== 'field' && kind !== 'table' ? nameOf(kind, id) : id)).join(', ')
  if (rule.strategy === 'user') return ids
  const [label, detail] = [t(`rule.${rule.strategy}`), ids || rule.expression]
  const named = detail ? t('withIds', { rule: label, ids: detail }) : label
  return rule.level > 1 ? t('withLevel', { rule: named, level: rule.level }) : named
}

function describeApproval(data: JsonObject) {
  if (data.approveType === 'auto-approve' || data.approveType === 'auto-reject') return t(data.approveType)
  const people = assigneeRulesOf(data).map(describeRule).join('; ')
  const quorum = data.approveRatio ? `${textOf(data.approveRatio)}%` : textOf(data.minApprovals)
  const mode = quorum
    ? t('quorum', { quorum })
    : t.or(`mode.${textOf(valueOf('wf-approval', data, 'approvalMode'))}`, '')
  return people && mode ? `${mode} · ${people}` : people
}

/** Undefined for a shape that has nothing to say, and empty for one that is not set up yet. */
export function summaryOf(node: Cell): string | undefined {
  const data = dataOf(node)
  switch (node.shape) {
    case 'wf-approval':
      return describeApproval(data)
    case 'wf-cc':
      return listOf(data.recipients).map(textOf).map(describeRule).join('; ')
    case 'wf-timer':
      return describeSpan(data.delayMinutes) || textOf(data.targetTime)
    case 'wf-subprocess':
      return textOf(data.definitionId)
    case 'wf-task':
      return textOf(data.queue)
  }
}

export function timeLimitOf(node: Cell): string | undefined {
  const { timeoutMinutes, deadlines } = dataOf(node)
  return describeSpan(timeoutMinutes ?? objectOf(listOf(deadlines)[0]).after) || undefined
}

export function captionOf(edge: Cell, source: Cell | undefined): string {
  const { condition, edgeType } = dataOf(edge)
  if (labelOf(edge)) return labelOf(edge)
  if (!isDefaultCondition(condition)) return conditionText(condition)
  if (isGateway(source)) return t('otherwise')
  return edgeType === EdgeType.rejected ? t('rejected') : ''
}
