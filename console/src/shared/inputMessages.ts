import { defineMessages } from './i18n'

/** What the shared boxes say. */
export const t = defineMessages('input', {
  notNumber: ['This is not a number. Write it like {example}.', '无法识别这个数字，请按 {example} 的格式填写。'],
  ambiguous: [
    'This could mean {one} or {other}. Write the one you mean.',
    '这可能是 {one} 或 {other}，请改写为其中之一。',
  ],
  notWhole: ['Enter a whole number', '请输入整数'],
  tooSmall: ['At least {limit}', '不能小于 {limit}'],
  tooLarge: ['At most {limit}', '不能大于 {limit}'],
  blank: ['Fill this in', '此项必填'],
  restored: ['What you typed earlier is still here. It has not been sent.', '已恢复你之前填写但尚未提交的内容。'],
  restoredOverNewer: [
    'What you typed earlier is still here, but the saved version has changed since. Check it before you send it.',
    '已恢复你之前填写的内容，但已保存的版本在此期间有变动，请核对后再提交。',
  ],
  discard: ['Discard it', '放弃这些内容'],
})
