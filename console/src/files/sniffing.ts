/** Which files can be previewed. None of these types can run a script in an image element or on a canvas. */
const SIGNATURES: [type: string, start: RegExp][] = [
  ['image/png', /^\x89PNG\r\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['application/pdf', /^%PDF-/],
]

/** Whether to offer a preview. The name is the uploader's claim, so it decides nothing else. */
export const looksPreviewable = (name: string) => /\.(png|jpe?g|gif|webp|pdf)$/i.test(name)

/** The type that the first bytes show, if it is one that can be previewed. */
export async function previewType(content: Blob): Promise<string | undefined> {
  const head = String.fromCharCode(...new Uint8Array(await content.slice(0, 16).arrayBuffer()))
  return SIGNATURES.find(([, start]) => start.test(head))?.[0]
}
