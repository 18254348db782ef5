import { defineMessages } from '@/shared/i18n'

export const t = defineMessages('stored', {
  forms: ['Forms', '表单'],
  formsHelp: [
    'Forms that processes and steps share. A published process keeps the version that it froze.',
    '供流程和节点共用的表单。已发布的流程保留发布时的表单版本。',
  ],
  noForms: ['There are no forms yet', '还没有表单'],
  newForm: ['New form', '新建表单'],
  form: ['Form', '表单'],
  title: ['Title', '标题'],
  key: ['Key', '标识'],
  keyHelp: ['Processes refer to it by this. It cannot change', '流程通过标识引用它，创建后不可修改'],
  version: ['Version', '版本'],
  versionN: ['Version {n}', '版本 {n}'],
  versions: ['Versions', '历史版本'],
  loadVersion: ['Open in the editor', '载入编辑器'],
  changed: ['Changed', '更新时间'],
  itsFields: ['The form’s fields', '表单字段'],
  unsaved: ['Not saved', '未保存'],
  live: ['Changes apply at once to these collections: {names}', '修改将立即作用于这些数据表：{names}'],
  deleteAsk: ['Delete {name}?', '删除 {name}？'],
  deleteFormHelp: ['Published processes keep their copies.', '已发布的流程仍保留各自的副本。'],

  collections: ['Collections', '数据表'],
  collectionsHelp: [
    'Records on a form. Each request of a process bound to a collection writes one.',
    '基于表单的记录。绑定数据表的流程，每个申请对应一条记录。',
  ],
  noCollections: ['There are no collections yet', '还没有数据表'],
  newCollection: ['New collection', '新建数据表'],
  collectionIsForGood: [
    'A collection cannot be deleted, or given another form',
    '数据表创建后不能删除，也不能更换表单',
  ],
  record: ['Record', '记录'],
  request: ['Request', '申请'],
  noRecords: ['There are no records yet', '还没有记录'],
  newRecord: ['New record', '新建记录'],
  view: ['View', '查看'],
  deleteRecordHelp: ['Its requests keep their own data.', '相关申请中的数据不受影响。'],
})
