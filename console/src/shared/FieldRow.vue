<script setup lang="ts">
/** A field's label, help and mistake. A `group` labels several controls. `name` is its key in the body. */
import { computed, useId } from 'vue'
import { useFieldRefusal } from '@/wording/refusal'

const props = defineProps<{
  label: string
  name?: string
  help?: string
  required?: boolean
  mistake?: string
  group?: boolean
}>()
const id = useId()
const refused = useFieldRefusal(props)
const fault = computed(() => props.mistake || refused.value)
</script>

<template>
  <div class="field" :class="{ mistaken: fault }" v-bind="group && label ? { role: 'group', 'aria-label': label } : {}">
    <component
      :is="group ? 'div' : 'label'"
      v-if="label"
      :for="group ? undefined : id"
      class="label"
      :class="{ required }"
    >
      {{ label }}
    </component>
    <slot :id="id" />
    <div v-if="fault" class="mistake" role="alert">{{ fault }}</div>
    <div v-else-if="help" class="help muted">{{ help }}</div>
  </div>
</template>

<style scoped>
.field {
  display: flex;
  flex-direction: column;
  gap: 4px;
  min-width: 0;
}
.label {
  font-weight: 500;
  overflow-wrap: anywhere;
}
.required::after {
  margin-left: 4px;
  color: var(--danger);
  content: '*' / '';
}
.help,
.mistake {
  font-size: 12px;
}
.mistake {
  color: var(--danger);
}
/* A box that cannot read its text says so itself. */
.field:has(> * > .box-mistake) > .mistake {
  display: none;
}
</style>
