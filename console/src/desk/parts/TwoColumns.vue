<template>
  <div class="columns">
    <div class="stack"><slot /></div>
    <div class="stack"><slot name="side" /></div>
  </div>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  align-items: start;
}
@media (min-width: 1100px) {
  .columns {
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  }
}
</style>
