import { usePreferredLanguages, useStorage } from '@vueuse/core'
import { watchEffect } from 'vue'
import { createI18n } from 'vue-i18n'

export type Language = 'en' | 'zh'
/** A text in both languages, side by side so that neither can be forgotten. */
export type Phrase = readonly [en: string, zh: string]

export const language = useStorage<Language>(
  'signoff.language',
  usePreferredLanguages().value[0]?.startsWith('zh') ? 'zh' : 'en',
)

const { global: i18n } = createI18n({
  legacy: false,
  messageResolver: (messages, key) => (messages as Record<string, string>)[key] ?? null,
  warnHtmlMessage: false,
})
watchEffect(() => (i18n.locale.value = language.value), { flush: 'sync' })

export const say = (phrase: Phrase) => phrase[language.value === 'zh' ? 1 : 0]

/** A feature's texts, which load with its code. Gives its `t`; a value named `n` also chooses the plural. */
export function defineMessages<K extends string>(feature: string, phrases: Record<K, Phrase>) {
  for (const [index, locale] of ['en', 'zh'].entries()) {
    const entries = Object.entries<Phrase>(phrases).map(([key, phrase]) => [`${feature}:${key}`, phrase[index]])
    i18n.mergeLocaleMessage(locale, Object.fromEntries(entries))
  }
  const t = (key: K, values: Record<string, unknown> = {}) => i18n.t(`${feature}:${key}`, values)
  /** For keys that the server chooses: the text if there is one, else `fallback`. */
  const or = (key: string, fallback: string, values?: Record<string, unknown>) =>
    Object.hasOwn(phrases, key) ? t(key as K, values) : fallback
  return Object.assign(t, { or })
}
