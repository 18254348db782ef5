/** The server explains a problem in English, by cell id. The console heads it in the reader's language, by title. */
import { findCell, idOf, type Drawing } from '@/graph/drawing'
import { titleOf } from '@/graph/shapes'
import { defineMessages, language } from '@/shared/i18n'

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

/** What the server's English says, for the problems whose headline is not enough. */
const IN_CHINESE: Record<string, string> = {
  CANNOT_FINISH: '运行到某一步后，无论怎样选择都无法结束。请为循环中的每个分支提供出口。',
  CONDITION_GAP: '下面的输入不满足任何分支的条件。请修改条件，或添加一条不带条件的默认分支。',
  COVERAGE_UNDECIDED: '无法确定每种输入都有分支可走。添加一条不带条件的默认分支即可。',
  DEADLOCK:
    '汇合节点会等待所有进入的连线，而在某次运行中有一条永远不会到达。请先用条件节点合并互斥的分支，再进入汇合节点。',
  DEAD_BRANCH: '没有任何输入会进入这条分支。请检查它的条件和优先级。',
  ENDLESS_LOOP: '这个循环可以不经等待地一直运行。请让它回到人工审批或开始节点。',
  INVALID_RETURN: '只能退回到开始节点，或每条路径都会经过的人工审批节点。',
  NO_WAY_TO_END: '该节点只能进入没有出口的循环。请为循环添加出口。',
  POLICY_BREACH: '使用下面的输入并沿所示路径运行，申请无需策略要求的人工审批即可通过。',
  POLICY_UNPROVED: '既不能证明策略始终成立，也没有找到反例。请简化相关条件。',
  RUNS_TWICE: '并行的分支会同时到达该节点。请先用并行节点汇合，每个分支各用一条连线。',
  SEALED_TARGET: '该节点所在的分支可能已经汇合。请改为回到分叉之前的节点。',
}

export const adviceOn = ({ code }: { code: string }) => (language.value === 'zh' ? IN_CHINESE[code] : undefined)

export const headlineOf = ({ code }: { code: string }) => headline.or(code, code.toLowerCase().replaceAll('_', ' '))

export function explanationOf(message: string, drawing: Drawing): string {
  const titles = new Map(drawing.nodes.map((node) => [idOf(node), titleOf(node)]))
  let text = message
  for (const [id, title] of titles) text = text.replaceAll(`'${id}' (${title})`, () => `'${id}'`)
  return text
    .replace(/^(Node '[^']*'|Edge '[^']*'( from '[^']*' to '[^']*')?): /, '')
    .replace(/'([^'\s]+)'/g, (quoted, id: string) => (titles.has(id) ? `“${titles.get(id)}”` : quoted))
    .replace(/(edge )?'([^'\s]+)'/g, (quoted, named: string | undefined, id: string) =>
      findCell(drawing.edges, id) ? `${named ? 'the' : 'another'} connection` : quoted,
    )
    .replace(/^[a-z]+\b(?![_.])/, (word) => word.charAt(0).toUpperCase() + word.slice(1))
}
