/** How JSON Forms draws each kind of field. */
import { rankWith, schemaMatches } from '@jsonforms/core'
import type { Component } from 'vue'

import { kindOf, type Kind } from '../schema'
import ComputedRenderer from './ComputedRenderer.vue'
import { sourceOf } from './control'
import GroupRenderer from './GroupRenderer.vue'
import ListRenderer from './ListRenderer.vue'
import ValueRenderer from './ValueRenderer.vue'

export { WHOLE } from './control'

function drawing(kind: Kind, renderer: Component) {
  const applies = schemaMatches((schema) => kindOf(sourceOf(schema)) === kind)
  return { renderer, tester: rankWith(2, applies) }
}

export const RENDERERS = Object.freeze([
  {
    renderer: ComputedRenderer,
    tester: rankWith(
      3,
      schemaMatches((schema) => Boolean(sourceOf(schema)['x-computed'])),
    ),
  },
  drawing('group', GroupRenderer),
  drawing('list', ListRenderer),
  { renderer: ValueRenderer, tester: () => 1 },
])
