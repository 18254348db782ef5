<template>
  <div class="bar card row wrap"><slot /></div>
</template>

<style scoped>
.bar.card {
  position: sticky;
  bottom: 0;
  z-index: 10;
  padding: 12px 20px;
  margin-top: 12px;
  box-shadow: 0 4px 16px rgb(31 35 41 / 10%);
}
.bar :deep(.ant-btn) {
  height: 36px;
}
.bar :deep(.main) {
  min-width: 112px;
}
@media (max-width: 767px) {
  .bar.card {
    padding: 8px 12px;
    margin-inline: -12px;
    border-inline: 0;
    border-radius: 0;
  }
  .bar :deep(.ant-btn) {
    height: 42px;
  }
  .bar :deep(.main) {
    flex: 1 1 auto;
    min-width: 0;
    padding-inline: 8px;
  }
}
</style>
