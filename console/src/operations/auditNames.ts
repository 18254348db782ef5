/** The audit log's categories and actions in words. One that is not listed shows as the server spells it. */
import { say, type Phrase } from '@/shared/i18n'

function vocabulary(phrases: Record<string, Phrase>) {
  const options = () => Object.entries(phrases).map(([value, phrase]) => ({ value, label: say(phrase) }))
  return { options, name: (word: string) => options().find(({ value }) => value === word)?.label ?? word }
}

export const AUDITED = {
  category: vocabulary({
    definition: ['Process', '流程'],
    workflow_package: ['Package', '流程包'],
    category: ['Category', '分类'],
    expression: ['Saved expression', '常用表达式'],
    form: ['Form', '表单'],
    collection: ['Collection', '数据表'],
    table: ['Decision table', '决策表'],
    total: ['Total', '累计'],
    calendar: ['Calendar', '日历'],
    chat: ['Chat', '聊天'],
    record: ['Record', '记录'],
    instance: ['Request', '申请'],
    directory: ['Directory', '通讯录'],
    delegation: ['Out of office', '外出代理'],
    session: ['Sign-in', '登录'],
    job: ['Job', '后台任务'],
    credential: ['Credential', '凭证'],
    queue: ['Queue', '队列'],
    webhook: ['Webhook', 'Webhook'],
    'evidence-key': ['Evidence key', '证据密钥'],
  }),
  action: vocabulary({
    create: ['Created', '新建'],
    update: ['Changed', '修改'],
    delete: ['Deleted', '删除'],
    save: ['Draft saved', '保存草稿'],
    publish: ['Published', '发布'],
    reopen: ['Draft opened', '编辑新草稿'],
    discard: ['Draft discarded', '放弃草稿'],
    retire: ['Version retired', '停用版本'],
    copy: ['Copied', '复制'],
    enable: ['Enabled', '启用'],
    disable: ['Disabled', '停用'],
    grant: ['Grants changed', '修改授权'],
    access: ['Access changed', '修改权限'],
    inspect: ['Uploaded', '上传'],
    import: ['Imported', '导入'],
    export: ['Exported', '导出'],
    migrate: ['Moved to another version', '迁移版本'],
    restore: ['Restored', '从归档恢复'],
    start: ['Started', '启动'],
    resume: ['Resumed', '继续'],
    cancel: ['Cancelled', '取消'],
    bootstrap: ['Made at set-up', '初始化'],
    revoke: ['Revoked', '吊销'],
    replay: ['Sent again', '重新推送'],
    end: ['Ended', '结束'],
    invite: ['Invited', '邀请'],
    provision: ['Changed through SCIM', '通过 SCIM 同步'],
    rotate: ['Rotated', '轮换'],
  }),
}
