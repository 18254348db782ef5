<template>
  <div class="bar card row wrap"><slot /></div>
</template>

<style scoped>
.bar.card {
  position: sticky;
  bottom: 12px;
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
    bottom: 8px;
    padding: 8px;
  }
  .bar :deep(.ant-btn) {
    height: 42px;
  }
  .bar :deep(.main) {
    flex: 1;
    min-width: 0;
  }
}
</style>
