import { Select } from 'ant-design-vue'
import { h, type FunctionalComponent, type VNode } from 'vue'

/** What `<a-select>` stands for. The library's own leaves `aria-label` on a wrapper, where it names nothing. */
const NamedSelect: FunctionalComponent = (_, { attrs, slots }) => {
  const { 'aria-label': label, ...rest } = attrs
  function name({ el }: VNode) {
    const input = (el as Element).querySelector('[role=combobox]')
    if (label) input?.setAttribute('aria-label', String(label))
    if (!input?.hasAttribute('aria-expanded')) input?.setAttribute('aria-expanded', 'false')
  }
  return h(Select, { ...rest, onVnodeMounted: name, onVnodeUpdated: name }, slots)
}
NamedSelect.inheritAttrs = false

export default NamedSelect
