import { expect, test } from 'vitest'

import { previewType } from './sniffing'

const blob = (bytes: string) => new Blob([Uint8Array.from(bytes, (c) => c.charCodeAt(0))], { type: 'image/png' })

test.each([
  ['\x89PNG\r\n\x1a\n', 'image/png'],
  ['\xff\xd8\xff\xe0', 'image/jpeg'],
  ['GIF89a', 'image/gif'],
  ['RIFF\n\0\0\0WEBP', 'image/webp'],
  ['%PDF-1.7', 'application/pdf'],
  ['<svg onload="alert(1)">', undefined],
  ['<!doctype html>%PDF-', undefined],
  ['', undefined],
])('%j is previewed as %s, whatever type it claims', async (bytes, type) =>
  expect(await previewType(blob(bytes))).toBe(type),
)
