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

export default defineConfig({
  plugins: [vue(), components({ dirs: [], dts: false, resolvers }), pdfResources()],
  resolve: { alias: { '@': fileURLToPath(new URL('src', import.meta.url)) } },
  define: { __VUE_I18N_FULL_INSTALL__: false, __VUE_I18N_LEGACY_API__: false, __INTLIFY_PROD_DEVTOOLS__: false },
  // Nothing is inlined as a data: address, so the content security policy need not allow them.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800, reportCompressedSize: false },
  server: {
    proxy: { '^/(v1|api|workflow-definitions|_dev)\\b': host },
    fs: { allow: ['.', '../layers/core/signoff_core/messages'] },
  },
})
