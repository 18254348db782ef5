import { useMediaQuery } from '@vueuse/core'

export const isPhone = useMediaQuery('(max-width: 767px)')

export function saveFile(content: Blob, name: string) {
  const href = URL.createObjectURL(content)
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
