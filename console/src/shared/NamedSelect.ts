import { Select } from 'ant-design-vue'
import { h, type FunctionalComponent, type VNode } from 'vue'

/**
 * What `<a-select>` stands for. The library's own leaves `aria-label` on a wrapper, where it names nothing, and points
 * at the first option of a list that is not there until it opens.
 */
const NamedSelect: FunctionalComponent = (_, { attrs, slots }) => {
  const { 'aria-label': label, ...rest } = attrs
  let input: Element | null = null
  function mend({ el }: VNode) {
    input = (el as Element).querySelector('[role=combobox]')
    if (label) input?.setAttribute('aria-label', String(label))
    if (input?.getAttribute('aria-expanded') === 'true') return
    input?.setAttribute('aria-expanded', 'false')
    input?.removeAttribute('aria-activedescendant')
  }
  function onDropdownVisibleChange(open: boolean) {
    if (typeof rest.onDropdownVisibleChange === 'function') rest.onDropdownVisibleChange(open)
    if (open && input?.hasAttribute('aria-activedescendant') === false)
      input.setAttribute('aria-activedescendant', `${input.id}_list_0`)
  }
  return h(Select, { ...rest, onVnodeMounted: mend, onVnodeUpdated: mend, onDropdownVisibleChange }, slots)
}
NamedSelect.inheritAttrs = false

export default NamedSelect
