/** The people chosen for later steps, by node id. */
export type Assignees = Record<string, string[]>

export const stated = (choices: Assignees): Assignees =>
  Object.fromEntries(Object.entries(choices).filter(([, users]) => users.length))
