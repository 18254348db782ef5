/** Saving and publishing, and the guards against losing one's own changes or overwriting another's. */
import { useEventListener } from '@vueuse/core'
import { computed, ref, shallowRef } from 'vue'
import { onBeforeRouteLeave, onBeforeRouteUpdate } from 'vue-router'
import { api } from '@/api/client'
import { hasStatus } from '@/api/errors'
import { objectOf, textOf } from '@/api/json'
import { useFeedback } from '@/shared/feedback'
import { t } from './messages'
import type { Studio } from './studio'

export function useSaving({ design, draft }: Studio) {
  const { confirm } = useFeedback()
  const path = { definition_id: design.value.id }
  const saved = shallowRef(draft.value)
  const dirty = computed(() => draft.value !== saved.value)
  /** Someone else has changed the definition since it was loaded. */
  const stale = ref(false)
  const unchanged = () => ({ 'If-Match': design.value.etag })

  /** Whether it was done. */
  async function unlessStale(work: () => Promise<unknown>) {
    try {
      await work()
      return true
    } catch (error) {
      if (!hasStatus(error, 409)) throw error
      const current = await api.get('/workflow-definitions/{definition_id}', { path })
      if (current.etag === design.value.etag) throw error
      stale.value = true
      return false
    }
  }

  const save = () =>
    unlessStale(async () => {
      const sent = draft.value
      const { drawing, ...rest } = sent
      const formDefinitionId = textOf(objectOf(rest.options.input_type).form) || null
      const body = { ...rest, formDefinitionId, definitionJson: { ...drawing } }
      design.value = await api.put('/workflow-definitions/{definition_id}', { path, body, headers: unchanged() })
      saved.value = sent
    })

  async function publish(reason: string) {
    if (dirty.value && !(await save())) return false
    return unlessStale(async () => {
      const body = reason.trim() ? { reason } : {}
      design.value = await api.post('/workflow-definitions/{definition_id}/publish', {
        path,
        body,
        headers: unchanged(),
      })
    })
  }

  async function overwrite() {
    let current = await api.get('/workflow-definitions/{definition_id}', { path })
    if (current.status === 1) current = await api.post('/workflow-definitions/{definition_id}/draft', { path })
    design.value = { ...design.value, etag: current.etag }
    stale.value = false
    return save()
  }

  const mayLeave = () =>
    !dirty.value || confirm({ title: t('leave.title'), content: t('leave.text'), okText: t('leave.ok'), danger: true })
  onBeforeRouteLeave(mayLeave)
  onBeforeRouteUpdate(mayLeave)
  useEventListener('beforeunload', (event) => dirty.value && event.preventDefault())

  return { dirty, stale, save, publish, overwrite }
}
