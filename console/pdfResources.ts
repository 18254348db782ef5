import { readdirSync, readFileSync } from 'node:fs'

import type { Plugin } from 'vite'

const PACKAGE = new URL('node_modules/pdfjs-dist/', import.meta.url)

/** Adds the files that PDF.js fetches by name: the character maps of Chinese text, and its decoder for scans. */
export const pdfResources = (): Plugin => ({
  name: 'pdf-resources',
  generateBundle() {
    const { version } = JSON.parse(readFileSync(new URL('package.json', PACKAGE), 'utf8')) as { version: string }
    const cmaps = readdirSync(new URL('cmaps', PACKAGE)).map((name) => `cmaps/${name}`)
    for (const name of ['LICENSE', 'wasm/LICENSE_OPENJPEG', 'wasm/openjpeg_nowasm_fallback.js', ...cmaps]) {
      const source = readFileSync(new URL(name, PACKAGE))
      this.emitFile({ type: 'asset', fileName: `assets/pdfjs-${version}/${name}`, source })
    }
  },
})
