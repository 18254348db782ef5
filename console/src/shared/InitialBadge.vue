<script setup lang="ts">
/** The first letter of a name on a colour that the `seed` decides. */
const COLOURS = ['#245bdb', '#0b7a75', '#7a3fc9', '#b4500e', '#b0306e', '#3d6b1f', '#45589b']

const { name, seed, size = 32 } = defineProps<{ name: string; seed: string; size?: number; square?: boolean }>()
const colour = () => COLOURS[[...seed].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS.length]
</script>

<template>
  <span
    class="badge"
    aria-hidden="true"
    :data-letter="[...name][0]?.toUpperCase()"
    :style="{ '--size': `${size}px`, background: colour(), borderRadius: square ? '25%' : '50%' }"
  />
</template>

<style scoped>
.badge {
  display: inline-grid;
  flex: none;
  place-items: center;
  width: var(--size);
  height: var(--size);
  font-size: calc(var(--size) * 0.46);
  font-weight: 600;
  line-height: 1;
  color: #fff;
}
.badge::before {
  content: attr(data-letter);
}
</style>
