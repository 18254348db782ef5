# The Chinese templates: `files` replace whole files, and `words` replace the texts of the others.
files:
  calendars/office.yaml:
    timezone: Asia/Shanghai
    country: CN
    hours:
      mon: ["09:00-12:00", "13:00-18:00"]
      tue: ["09:00-12:00", "13:00-18:00"]
      wed: ["09:00-12:00", "13:00-18:00"]
      thu: ["09:00-12:00", "13:00-18:00"]
      fri: ["09:00-12:00", "13:00-18:00"]
words:
  A new supplier is vetted: 新供应商须经审查
  Above 5,000, finance approves: 超过 5,000 须经财务批准
  Above 5,000, finance countersigns.: 超过 5,000 须财务会签。
  Abroad: 出境
  Access ended: 权限已收回
  Access request: 权限申请
  Access to {system} for {$starter.name}: '{$starter.name}申请 {system} 的权限'
  Account: 账号
  Accounts, equipment, and a check-in after a week.: 开通账号、领取设备，一周后回访。
  Administrator: 管理员
  Administrator?: 是否管理员权限？
  All reviews done: 审核完毕
  Amount: 金额
  Annual: 年假
  Approved: 已通过
  Business trip: 出差
  CEO approval: CEO 审批
  CFO approval: CFO 审批
  Category: 类别
  Change of rules: 规则变更
  Check requested: 已发起审查
  Check the contract: 核对合同
  Claim submitted: 已提交报销
  Cleared: 审查通过
  Contract: 合同
  Contract with {party}: 与{party}的合同
  Controls weakened: 削弱的管控数
  Cost centre: 成本中心
  Costly, or abroad?: 高额或出境？
  Create accounts: 开通账号
  Description: 说明
  Destination: 目的地
  Digest: 内容摘要值
  Due on: 付款期限
  Email: 邮箱
  Ends on: 到期日
  Engineering: 研发
  Equipment: 设备
  Estimated cost: 预计费用
  Expense claim: 费用报销
  'Expense: {purpose}': 报销：{purpose}
  Finance also approves a trip abroad or above 3,000.: 出境或超过 3,000 的出差还须财务批准。
  Finance approves a change, and the CFO too if it weakens a control.: 变更由财务批准，削弱管控的还须 CFO 批准。
  Finance approves costly and foreign trips: 高额或出境的出差须经财务批准
  Finance checks every invoice: 所有发票须经财务核对
  Finance review: 财务审核
  Finance sign-off: 财务会签
  First day: 开始日期
  First order: 首次采购
  First order from them: 首次向其采购
  First week: 第一周
  First-week check-in: 首周回访
  From 100,000 up, the CEO approves: 10 万起须经 CEO 批准
  From 20,000 up, the CFO approves: 2 万起须经 CFO 批准
  From 50,000 up, the CFO approves: 5 万起须经 CFO 批准
  Goods: 货物
  Grant the access: 开通权限
  HR approval: 人事审批
  HR approves long leave: 长假须经人事批准
  HR checks every contract: 所有劳动合同须经人事核对
  High: 高
  IT grants access, and is reminded to take it away on its last day.: 由 IT 开通权限，到期后提醒收回。
  IT grants all access: 所有权限由 IT 开通
  Invoice: 发票付款
  Invoice number: 发票号码
  Invoice {invoice_number} from {supplier}: '{supplier}的发票 {invoice_number}'
  Issue a laptop: 发放电脑
  Job title: 职位
  Kind of leave: 假期类型
  Laptop: 笔记本电脑
  Large claim?: 是否大额报销？
  Large contract?: 是否大额合同？
  Large invoice?: 是否大额发票？
  Large, or over budget?: 大额或超预算？
  Last day: 结束日期
  Leave: 请假
  Leave requested: 已提交请假
  Legal and finance review every contract: 所有合同须经法务和财务审核
  Legal and finance review together, and the CEO signs from 100,000.: 法务与财务并行审核，10 万起由 CEO 签批。
  Legal review: 法务审核
  Level: 权限级别
  Login: 登录名
  Long or unpaid leave also goes to HR.: 长假或无薪假还须人事审批。
  Long or unpaid?: 长假或无薪假？
  Low: 低
  Main terms: 主要条款
  Manager approval: 主管审批
  Meals: 餐饮
  Medium: 中
  Money: 财务
  Needed until: 使用截止时间
  New colleague: 新同事
  New supplier?: 是否新供应商？
  No invoice is paid twice, and the CFO approves from 20,000.: 同一发票不会重复付款，2 万起由 CFO 批准。
  Notes: 备注
  Offer accepted: 已接受录用
  Onboarding: 入职
  'Onboarding: {name}': 入职：{name}
  Operations: 运营
  Order lines: 采购明细
  Other: 其他
  Other party: 合同对方
  Over 5 days, or unpaid: 超过 5 天或无薪
  Parental: 育儿假
  Part of every purchase.: 每笔采购都会经过此审查。
  People: 人事
  Prepare together: 并行准备
  Purchase: 采购
  'Purchase: {item}': 采购：{item}
  Purpose: 用途
  Quantity: 数量
  Quote number: 报价单号
  Read: 只读
  Ready to start: 准备就绪
  Reason: 原因
  Rejected: 已拒绝
  Review together: 并行审核
  Risk: 风险
  Sales: 销售
  Services: 服务
  Settled in: 入职完成
  Sick: 病假
  Signing limits, budgets, and the CFO from 50,000.: 含签批额度和预算控制，5 万起由 CFO 批准。
  Software: 软件
  Specialist review: 专业审核
  Standard: 标准款
  Submitted: 已提交
  Supplier: 供应商
  Supplier check: 供应商审查
  'Supplier check: {supplier}': 供应商审查：{supplier}
  Supplier risk: 供应商风险
  System: 系统
  Take the access away: 收回权限
  Tell payroll: 通知薪酬岗
  Tell procurement: 通知采购岗
  Tell the office: 通知办公室
  The CEO approves administrators: 管理员权限须经 CEO 批准
  The CFO approves weaker controls: 削弱管控须经 CFO 批准
  The last day is before the first.: 结束日期早于开始日期。
  There is no working day from the first day to the last.: 所选日期之间没有工作日。
  This would take the cost centre past twice its budget. Ask Finance to raise the budget first.: 此申请将使成本中心超出预算的两倍，请先请财务调高预算。
  Total value: 合同总额
  Training: 培训
  Travel: 差旅
  Trip to {destination}: 前往{destination}出差
  Unit price: 单价
  Unpaid: 无薪假
  Vet the supplier: 审查供应商
  Weakens a control?: 是否削弱管控？
  What changes: 变更对象
  What is bought: 采购内容
  While it is needed: 使用期间
  Why it is needed: 采购理由
  Within a signing limit: 须在签批额度之内
  Working days: 工作日天数
  Workstation: 工作站
  Write: 读写
  '{kind} leave: {$starter.name}, from {first_day}': 请假：{$starter.name}，{first_day} 起
