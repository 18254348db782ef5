/** The server's messages. They are a quarter of the console's code, so the inbox is drawn without waiting for them. */
import { shallowRef } from 'vue'
import type { Entry } from './entries'

export const catalogue = shallowRef(new Map<string, Entry>())

export async function loadCatalogue() {
  catalogue.value = (await import('./entries')).entries
}
