<script setup lang="ts">
import { DownloadOutlined, PrinterOutlined } from '@ant-design/icons-vue'

import { api } from '@/api/client'
import { saveFile } from '@/shared/browser'
import { useAction } from '@/shared/feedback'

import { t } from './messages'

const props = defineProps<{ id: string }>()

const evidence = (format: 'json' | 'html') =>
  api.file('/v1/instances/{instance_id}/evidence', { path: { instance_id: props.id }, query: { format } })

const { run: download, busy } = useAction(async () => saveFile(await evidence('json'), `evidence-${props.id}.json`))

const { run: print } = useAction(async () => {
  const page = await evidence('html')
  // A very long page comes as a download, and a browser may refuse a new tab that long after the click.
  if (!page.type.startsWith('text/html') || !window.open(URL.createObjectURL(page)))
    saveFile(page, `evidence-${props.id}.html`)
})
</script>

<template>
  <a-button :loading="busy" @click="download()">
    <template #icon><DownloadOutlined aria-hidden="true" /></template>{{ t('evidence') }}
  </a-button>
  <a-button @click="print()">
    <template #icon><PrinterOutlined aria-hidden="true" /></template>{{ t('printable') }}
  </a-button>
</template>
