/**
 * Only the first reply to a creation holds its secret. If that reply was lost, the repeated call gives none, and what
 * was created can never be used. This removes it and says so, so that the person can create another.
 */
export async function requireSecret(secret: string | undefined, remove: () => Promise<unknown>, explanation: string) {
  if (secret !== undefined) return secret
  await remove()
  throw new Error(explanation)
}
