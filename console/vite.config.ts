import { fileURLToPath } from 'node:url'

import vue from '@vitejs/plugin-vue'
import { AntDesignVueResolver } from 'unplugin-vue-components/resolvers'
import components from 'unplugin-vue-components/vite'
import { defineConfig } from 'vite'

import { pdfResources } from './pdfResources.ts'

const host = process.env.SIGNOFF_URL ?? 'http://127.0.0.1:8080'

const resolvers = [
  (name: string) => (name === 'ASelect' ? '@/shared/NamedSelect.ts' : undefined),
  AntDesignVueResolver({ importStyle: false }),
]

// The inbox is one file with all that it adds to the shell. Split by who shares what, it would be some forty small ones.
const groups = [
  { name: 'shell', tags: ['$initial' as const] },
  { name: 'inbox', test: /\/TodoPage\.vue$/ },
]

export default defineConfig({
  plugins: [vue(), components({ dirs: [], dts: false, resolvers }), pdfResources()],
  resolve: { alias: { '@': fileURLToPath(new URL('src', import.meta.url)) } },
  define: { __VUE_I18N_FULL_INSTALL__: false, __VUE_I18N_LEGACY_API__: false, __INTLIFY_PROD_DEVTOOLS__: false },
  build: {
    // Nothing is inlined as a data: address, so the content security policy need not allow them.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    cssCodeSplit: false,
    reportCompressedSize: false,
    rolldownOptions: { output: { codeSplitting: { groups } } },
  },
  server: {
    proxy: { '^/(v1|api|workflow-definitions|_dev)\\b': host },
    fs: { allow: ['.', '../layers/core/signoff_core/messages'] },
  },
})
