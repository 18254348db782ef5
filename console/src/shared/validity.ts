/** Boxes whose text cannot be sent say so through the browser's constraint validation, which also stops a `<form>`. */
import { watchPostEffect } from 'vue'

type Box = HTMLInputElement | HTMLTextAreaElement

/** Marks a box as invalid for as long as `mistake` gives a message. */
export function useValidity(box: () => Box | null | undefined, mistake: () => string) {
  watchPostEffect(() => box()?.setCustomValidity(mistake()))
}

/** Whether every box under `root` can be sent. Otherwise the first that cannot takes the focus and says why. */
export function boxesAreValid(root: ParentNode | null = document): boolean {
  const invalid = root?.querySelector<Box>('input:invalid, textarea:invalid')
  invalid?.closest('details')?.setAttribute('open', '')
  return invalid?.reportValidity() ?? true
}
