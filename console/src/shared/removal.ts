import { reloadingOnClash } from './editing'
import { useAction, useFeedback } from './feedback'

interface Removal<Row> {
  title: (row: Row) => string
  consequence: () => string
  okText: () => string
  remove: (row: Row) => Promise<unknown>
  then: () => unknown
}

/** Something that cannot be undone: it asks first, saying what follows. */
export function useRemoval<Row>({ title, consequence, okText, remove, then }: Removal<Row>) {
  const { confirm } = useFeedback()
  return useAction(async (row: Row) => {
    if (!(await confirm({ title: title(row), content: consequence(), okText: okText(), danger: true }))) return
    await reloadingOnClash(remove(row), then)
    await then()
  }).run
}
