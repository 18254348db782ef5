import type { InjectionKey } from 'vue'

/** Provided by a page whose command attaches nothing, where an uploaded file would expire unnoticed. */
export const WITHOUT_UPLOADS: InjectionKey<boolean> = Symbol()
