/** A problem's headline, and its message with the drawing's titles and the form's labels. */
import { findCell, nodeAt, type Drawing } from '@/graph/drawing'
import { titleOf } from '@/graph/shapes'
import { defineMessages } from '@/shared/i18n'
import { describe, type Names, type Worded } from '@/wording/describe'

import type { Field } from './fields'

const headline = defineMessages('problem', {
  CALL_NOT_GRANTED: ['No right to call it', '无权调用该子流程'],
  CALL_TOO_DEEP: ['Sub-processes nest too deep', '子流程嵌套过深'],
  CANNOT_FINISH: ['Cannot finish', '无法结束'],
  CONDITION_GAP: ['An input falls through', '条件未覆盖所有输入'],
  CONFLICTING_SETTINGS: ['Settings conflict', '设置相互冲突'],
  COVERAGE_UNDECIDED: ['An input may fall through', '无法确定条件是否完整'],
  DANGLING_EDGE: ['Loose connection', '连线悬空'],
  DEADLOCK: ['Deadlock', '死锁'],
  DEAD_BRANCH: ['Branch is never taken', '分支永远不会进入'],
  DEAD_POLICY: ['Policy never applies', '策略永远不会生效'],
  DISABLED_SUBPROCESS: ['Sub-process is disabled', '子流程已停用'],
  DUPLICATE_ID: ['Id used twice', 'ID 重复'],
  EDGE_FROM_END: ['Nothing follows an end', '结束节点不能有后续'],
  ENDLESS_LOOP: ['Endless loop', '死循环'],
  FORMS_TOO_LARGE: ['Forms are too large', '表单过大'],
  FORM_IN_USE: ['Form is in use', '表单正在使用'],
  FORM_REPLACED: ['Replaces a stored form', '将替换已保存的表单'],
  HIDDEN_FIELD_IN_CHILD: ['A sub-process shows a hidden field', '子流程会显示隐藏字段'],
  HIDDEN_FIELD_IN_TITLE: ['Title shows a hidden field', '标题包含隐藏字段'],
  INVALID_CONDITION: ['Invalid condition', '条件有误'],
  INVALID_FORM: ['Invalid form', '表单有误'],
  INVALID_ID: ['Invalid id', 'ID 无效'],
  INVALID_RETURN: ['Cannot return there', '不能退回到该节点'],
  INVALID_SCHEMA: ['Invalid fields', '字段定义有误'],
  INVALID_SETTING: ['Invalid setting', '设置有误'],
  INVALID_SPECIFICATION: ['Invalid process settings', '流程设置有误'],
  MANY_BRANCHES: ['Too many branches', '分支过多'],
  MISSING_EDGE: ['No next step', '缺少后续连线'],
  MISSING_ORDER: ['Branch has no order', '分支缺少优先级'],
  MISSING_SETTING: ['Needs setting up', '缺少必要设置'],
  NO_EARLIER_APPROVAL: ['No earlier approval', '此前没有审批节点'],
  NO_EFFECT: ['Setting has no effect', '设置不会生效'],
  NO_END: ['No end', '缺少结束节点'],
  NO_MEMBERS: ['Nobody matches', '没有匹配的成员'],
  NO_START: ['No start', '缺少开始节点'],
  NO_WAY_TO_END: ['No way to an end', '无法到达结束节点'],
  ORDER_TIE: ['Branches share an order', '分支优先级相同'],
  OUTPUT_MISMATCH: ['Result has another type', '输出类型不匹配'],
  POLICY_BREACH: ['Policy can be evaded', '策略可被绕过'],
  POLICY_UNPROVED: ['Policy is not proved', '策略无法证明'],
  RECURSIVE_CALL: ['Calls itself', '子流程循环调用'],
  RUNS_TWICE: ['Runs twice at once', '节点会被同时执行两次'],
  SEALED_TARGET: ['Cannot go back there', '不能回到已汇合的分支'],
  SEVERAL_DEFAULTS: ['Branch needs a condition', '默认分支不止一个'],
  SEVERAL_EDGES: ['Too many ways out', '出口连线过多'],
  SEVERAL_STARTS: ['Several starts', '开始节点不止一个'],
  TOO_COMPLEX: ['Too complex to prove', '过于复杂，无法证明'],
  TOO_FEW_ASSIGNEES: ['Too few approvers', '审批人不足'],
  TYPE_MISMATCH: ['Field has the wrong type', '字段类型不符'],
  UNKNOWN_COLLECTION: ['Unknown collection', '数据表不存在'],
  UNKNOWN_DEPARTMENT: ['Unknown department', '部门不存在'],
  UNKNOWN_FIELD: ['Unknown field', '字段不存在'],
  UNKNOWN_FORM: ['Unknown form', '表单不存在'],
  UNKNOWN_KEY: ['Unknown setting', '未知设置'],
  UNKNOWN_PORT: ['Unknown port', '连接点不存在'],
  UNKNOWN_QUEUE: ['Unknown queue', '队列不存在'],
  UNKNOWN_SHAPE: ['Unknown shape', '未知节点类型'],
  UNKNOWN_SUBPROCESS: ['Unknown sub-process', '子流程不存在'],
  UNKNOWN_USER: ['Unknown person', '人员不存在'],
  UNPUBLISHED_SUBPROCESS: ['Sub-process is not published', '子流程尚未发布'],
  UNREACHABLE: ['Never reached', '无法到达'],
  UNUSED_EDGE: ['Connection is never taken', '连线永远不会经过'],
})

export const headlineOf = ({ code }: { code: string }) => headline.or(code, code.toLowerCase().replaceAll('_', ' '))

export function namesIn(drawing: Drawing, fields: Field[] = []): Names {
  const step = (id: string) => {
    const node = findCell(drawing.nodes, id)
    return node && titleOf(node)
  }
  const edge = (id: string) => {
    const found = findCell(drawing.edges, id)
    return found && `“${step(nodeAt(found, 'source')) ?? ''} → ${step(nodeAt(found, 'target')) ?? ''}”`
  }
  return { step, edge, field: (path) => fields.find((field) => field.path === path)?.title }
}

export const explanationOf = (problem: Worded, drawing: Drawing, fields?: Field[]) =>
  describe(problem, namesIn(drawing, fields))
