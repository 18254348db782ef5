<script setup lang="ts">
/** A number box whose value never passes through a float. Empty is undefined. */
import { exact, type Exact } from '@/api/json'

const value = defineModel<Exact>()
</script>

<template>
  <a-input-number
    string-mode
    :controls="false"
    :value="value === undefined ? undefined : String(value)"
    style="width: 100%"
    @update:value="value = exact(String($event))"
  />
</template>
