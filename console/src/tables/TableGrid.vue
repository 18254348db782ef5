<script setup lang="ts">
/** The rows of a decision table, a page at a time, with its gaps and overlaps. */
import { ArrowUpOutlined, DeleteOutlined } from '@ant-design/icons-vue'
import { computed, ref, watch } from 'vue'
import { describeError } from '@/shared/feedback'
import IconButton from '@/shared/IconButton.vue'
import { describe } from '@/wording/describe'
import { rowsOf, useChecking } from './checking'
import ColumnHeader from './ColumnHeader.vue'
import { blankRow, INPUT_TYPES, OUTPUT_TYPES, withInput, withOutput, type Content, type Row } from './content'
import { t } from './messages'
import OutputCell from './OutputCell.vue'

const PAGE_ROWS = 25

const props = defineProps<{ name: string; editable: boolean }>()
const table = defineModel<Content>({ required: true })
const check = useChecking(props.name, table, props.editable)

const page = ref(1)
const pageOf = (number: number) => Math.max(1, Math.ceil(number / PAGE_ROWS))
const rows = computed(() => table.value.rows)
watch(rows, () => (page.value = Math.min(page.value, pageOf(rows.value.length))))
const shown = computed(() => [...rows.value.entries()].slice((page.value - 1) * PAGE_ROWS, page.value * PAGE_ROWS))

const setRows = (next: Row[]) => (table.value = { ...table.value, rows: next })
const setRow = (index: number, row: Row) => setRows(rows.value.with(index, row))
const raise = (index: number) =>
  setRows(rows.value.toSpliced(index - 1, 2, ...rows.value.slice(index - 1, index + 1).reverse()))

function addRow() {
  page.value = pageOf(rows.value.length + 1)
  setRows([...rows.value, blankRow(table.value)])
}

function addColumn(kind: 'input' | 'output') {
  const { inputs, outputs } = table.value
  table.value =
    kind === 'input'
      ? withInput(table.value, inputs.length, { field: `field_${inputs.length + 1}`, type: 'string' })
      : withOutput(table.value, outputs.length, { name: `output_${outputs.length + 1}`, type: 'number' })
}
</script>

<template>
  <div class="stack">
    <span class="muted">{{ t('cellsHelp') }}</span>
    <div class="scroll" tabindex="0" role="group" :aria-label="t('content')">
      <fieldset :disabled="!editable">
        <table>
          <thead>
            <tr class="muted">
              <th rowspan="2" class="narrow">{{ t('row') }}</th>
              <th :colspan="table.inputs.length">{{ t('when') }}</th>
              <th :colspan="table.outputs.length" class="output">{{ t('then') }}</th>
              <td v-if="editable" rowspan="2" class="narrow" />
            </tr>
            <tr>
              <td v-for="(input, column) in table.inputs" :key="column">
                <ColumnHeader
                  :name="input.field"
                  :type="input.type"
                  :types="INPUT_TYPES"
                  :label="t('inputName', { n: column + 1 })"
                  :removable="editable && table.inputs.length > 1"
                  @change="(field, type) => (table = withInput(table, column, { field, type }))"
                  @remove="table = withInput(table, column)"
                />
              </td>
              <td v-for="(output, column) in table.outputs" :key="`then${column}`" :class="{ output: !column }">
                <ColumnHeader
                  :name="output.name"
                  :type="output.type"
                  :types="OUTPUT_TYPES"
                  :label="t('outputName', { n: column + 1 })"
                  :removable="editable && table.outputs.length > 1"
                  @change="(title, type) => (table = withOutput(table, column, { name: title, type }))"
                  @remove="table = withOutput(table, column)"
                />
              </td>
            </tr>
          </thead>
          <tbody>
            <tr v-for="[index, row] in shown" :key="index" :class="{ marked: check.marked.has(index + 1) }">
              <th scope="row" class="narrow">{{ index + 1 }}</th>
              <td v-for="(input, column) in table.inputs" :key="column">
                <a-input
                  class="mono"
                  :value="row.when[column]"
                  :aria-label="t('cell', { column: input.field, row: index + 1 })"
                  @update:value="setRow(index, { ...row, when: row.when.with(column, $event) })"
                />
              </td>
              <td v-for="(output, column) in table.outputs" :key="`then${column}`" :class="{ output: !column }">
                <OutputCell
                  :model-value="row.then[column]"
                  :type="output.type"
                  :label="t('cell', { column: output.name, row: index + 1 })"
                  @update:model-value="setRow(index, { ...row, then: row.then.with(column, $event) })"
                />
              </td>
              <td v-if="editable" class="narrow">
                <IconButton
                  :icon="DeleteOutlined"
                  :label="t('removeRow', { row: index + 1 })"
                  @click="setRows(rows.toSpliced(index, 1))"
                />
                <IconButton
                  v-if="index"
                  :icon="ArrowUpOutlined"
                  :label="t('raiseRow', { row: index + 1 })"
                  @click="raise(index)"
                />
              </td>
            </tr>
          </tbody>
        </table>
      </fieldset>
    </div>
    <div class="row wrap">
      <template v-if="editable">
        <a-button @click="addRow">{{ t('addRow') }}</a-button>
        <a-button @click="addColumn('input')">{{ t('addInput') }}</a-button>
        <a-button @click="addColumn('output')">{{ t('addOutput') }}</a-button>
      </template>
      <span class="grow" />
      <a-pagination v-model:current="page" simple hide-on-single-page :total="rows.length" :page-size="PAGE_ROWS" />
    </div>
    <div v-if="editable" class="stack" style="gap: 6px" role="status" :aria-busy="check.stale">
      <a-alert v-if="check.error" type="error" show-icon :message="describeError(check.error)" />
      <template v-else-if="check.problems.length">
        <a-alert
          v-for="(problem, index) in check.problems"
          :key="index"
          type="error"
          show-icon
          :message="describe(problem)"
        >
          <template #action>
            <a-button
              v-for="row in rowsOf(problem)
                .filter((each) => pageOf(each) !== page)
                .slice(0, 2)"
              :key="row"
              size="small"
              @click="page = pageOf(row)"
            >
              {{ t('showRow', { row }) }}
            </a-button>
          </template>
        </a-alert>
      </template>
      <span v-else-if="check.stale" class="muted">{{ t('checking') }}</span>
      <a-alert v-else type="success" show-icon :message="t('sound')" />
    </div>
  </div>
</template>

<style scoped>
.scroll {
  overflow-x: auto;
  border: 1px solid var(--line);
  border-radius: 8px;
}
fieldset {
  padding: 0;
  margin: 0;
  border: 0;
}
table {
  width: 100%;
  border-collapse: collapse;
}
thead {
  background: var(--ground);
}
th,
td {
  min-width: 170px;
  padding: 6px 8px;
  font-weight: 400;
  text-align: left;
}
tbody tr {
  border-top: 1px solid var(--line);
}
.narrow {
  width: 1%;
  min-width: 0;
  white-space: nowrap;
}
.output {
  border-left: 3px double #c4c9d0;
}
.marked {
  background: #fff1f0;
}
.marked > th {
  font-weight: 600;
  color: var(--danger);
}
</style>
