<script setup lang="ts">
/** A moment, typed in the reader's zone and given as RFC 3339 with that zone's offset. Empty is "". */
import dayjs from 'dayjs'

const time = defineModel<string>({ default: '' })
</script>

<template>
  <a-input
    type="datetime-local"
    max="9999-12-30T00:00"
    :value="time && dayjs(time).format('YYYY-MM-DDTHH:mm')"
    @update:value="time = $event && dayjs(new Date($event)).format()"
  />
</template>
