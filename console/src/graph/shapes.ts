import {
  ApartmentOutlined,
  BranchesOutlined,
  CaretRightOutlined,
  ClockCircleOutlined,
  FlagOutlined,
  ForkOutlined,
  QuestionOutlined,
  SendOutlined,
  SettingOutlined,
  UserOutlined,
} from '@ant-design/icons-vue'
import { textOf } from '@/api/json'
import { dataOf, labelOf, type Cell } from './drawing'
import { t } from './messages'

export const SHAPES = {
  'wf-start': { icon: CaretRightOutlined, colour: '#1a7f37' },
  'wf-end': { icon: FlagOutlined, colour: '#5f6670' },
  'wf-approval': { icon: UserOutlined, colour: '#e06c00' },
  'wf-cc': { icon: SendOutlined, colour: '#245bdb' },
  'wf-condition': { icon: BranchesOutlined, colour: '#0b8a7d' },
  'wf-exclusive': { icon: BranchesOutlined, colour: '#0b8a7d' },
  'wf-parallel': { icon: ForkOutlined, colour: '#7a3fd6' },
  'wf-timer': { icon: ClockCircleOutlined, colour: '#b8860b' },
  'wf-subprocess': { icon: ApartmentOutlined, colour: '#c2338b' },
  'wf-task': { icon: SettingOutlined, colour: '#3d6b8c' },
  'wf-unknown': { icon: QuestionOutlined, colour: '#cf222e' },
}
export type Shape = keyof typeof SHAPES

export const shapeOf = (node: Cell) => (Object.hasOwn(SHAPES, textOf(node.shape)) ? node.shape : 'wf-unknown') as Shape

export const titleOf = (node: Cell) => textOf(dataOf(node).title) || labelOf(node) || t(shapeOf(node))
