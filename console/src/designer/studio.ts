/** The state that the canvas and the panels of one open definition share. */
import { computed, inject, provide, ref, shallowRef, type InjectionKey, type Ref } from 'vue'
import type { Schemas } from '@/api/client'
import { objectOf, textOf } from '@/api/json'
import { dataOf, findCell, idOf, type Drawing } from '@/graph/drawing'
import type { Highlights } from '@/graph/highlights'
import { titleOf } from '@/graph/shapes'
import { makeCatalog } from './catalog'
import { draftOf, sameDraft, useHistory, type Draft } from './draft'
import { fieldsOf, type Field } from './fields'
import { pruned } from './pruning'

export type Panel = 'cell' | 'settings' | 'preview'

const untyped = (path: string): Field => ({ path, steps: [path], title: path, type: '', choices: [] })

function makeStudio(design: Ref<Schemas['Design']>) {
  const history = useHistory(draftOf(design.value))
  const draft = history.current
  const drawing = computed(() => draft.value.drawing)
  /** The draft as the server holds it. */
  const stored = shallowRef(draft.value)
  /** The draft as it would be saved. */
  const effective = computed(() => ({ ...draft.value, drawing: pruned(drawing.value, stored.value.drawing) }))
  const dirty = computed(() => !sameDraft(effective.value, stored.value))
  const editable = computed(() => design.value.status === 0 && design.value.rights.includes('design'))
  const catalog = makeCatalog(design.value)
  const selection = shallowRef<string[]>([])
  const panel = ref<Panel>()
  /** The cell that the canvas should bring into view. */
  const sought = shallowRef<{ id: string }>()
  /** Counts the times that the keyboard opened a cell's settings, which then take the focus. */
  const openedByKey = ref(0)

  function edit(changes: Partial<Draft>, topic?: string) {
    if (editable.value) history.commit({ ...draft.value, ...changes }, topic)
  }

  const schema = computed(() => catalog.schemaOf(objectOf(draft.value.options.input_type)))
  const computedNames = computed(() => Object.keys(objectOf(objectOf(draft.value.options.settings).computed)))
  const fields = computed(() => {
    const added = drawing.value.nodes.map(dataOf).flatMap((data): Field[] => {
      const form = textOf(data.formDefinitionId)
      const written = [textOf(data.outputField), ...Object.keys(objectOf(data.outputs))].filter(Boolean)
      const filled = form ? fieldsOf(catalog.formSchema(form) ?? {}) : []
      return [...filled, ...written.map(untyped)]
    })
    const all = [...fieldsOf(schema.value ?? {}), ...added, ...computedNames.value.map(untyped)]
    return all.filter((field, index) => all.findIndex((one) => one.path === field.path) === index)
  })

  return {
    design,
    history,
    draft,
    drawing,
    stored,
    effective,
    dirty,
    editable,
    catalog,
    schema,
    fields,
    computedNames,
    selection,
    panel,
    sought,
    openedByKey,
    /** What a problem or a preview is showing, in place of the problems' own highlights. */
    spotlight: shallowRef<Highlights>(),
    edit,
    draw: (next: Drawing, topic?: string) => edit({ drawing: next }, topic),
    /** Selects one cell and opens its settings. */
    inspect(id: string) {
      selection.value = [id]
      panel.value = 'cell'
      sought.value = { id }
    },
    titleOf(id: string) {
      const node = findCell(drawing.value.nodes, id)
      return node ? titleOf(node) : id
    },
    nodeOptions: (...shapes: string[]) =>
      drawing.value.nodes
        .filter((node) => !shapes.length || shapes.includes(textOf(node.shape)))
        .map((node) => ({ value: idOf(node), label: titleOf(node) })),
  }
}

export type Studio = ReturnType<typeof makeStudio>
const STUDIO: InjectionKey<Studio> = Symbol('studio')

export function provideStudio(design: Ref<Schemas['Design']>) {
  const studio = makeStudio(design)
  provide(STUDIO, studio)
  return studio
}

export const useStudio = () => inject(STUDIO) as Studio
/** For a control that is also used outside the designer. */
export const useCatalog = () => inject(STUDIO, undefined)?.catalog
