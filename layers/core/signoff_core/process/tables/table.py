"""A decision table that is ready to match requests."""

from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache
from typing import cast

from signoff_core.conditions import EvaluationError, Scope, dates, lookup, tree
from signoff_core.conditions.evaluation import type_of
from signoff_core.model import labels
from signoff_core.model.exact import Json
from signoff_core.model.messages import Message, msg, reason_of
from signoff_core.model.problems import Problem
from signoff_core.model.tables import OutputType, TableContent, TableInput, TableRow
from signoff_core.process.rules import CHANGING_WITH_DATA, CHOICES, Rule, Strategy
from signoff_core.process.tables.cells import ANYTHING, Cell, Value, read_cell

APPROVERS = "approvers"
"""The output that a `table:` rule reads."""
JSON_TYPES = {
    "number": "number",
    "integer": "number",
    "string": "string",
    "date": "string",
    "boolean": "boolean",
    "people": "array",
}


class Table:
    """It can be used only if it has no `problems`."""

    def __init__(self, name: str, content: TableContent) -> None:
        self.name, self.content = name, content
        self.problems: list[Problem] = []
        self.cells: list[list[Cell]] = []
        self.outputs = {output.name: output.type for output in content.outputs}
        self._read_cell = cache(read_cell)
        if len(self.outputs) < len(content.outputs) or len({each.field for each in content.inputs}) < len(
            content.inputs
        ):
            self.problems.append(Problem.of("INVALID_COLUMN", msg("table.same_column")))
        for number, row in enumerate(content.rows, 1):
            self._read_row(number, row)

    def match(self, scope: Scope) -> tuple[int, ...]:
        """Return the numbers of the rows that count, from 1. Raise `EvaluationError` if no row matches."""
        values = [self._input(each, scope) for each in self.content.inputs]
        found: list[int] = []
        for number, cells in enumerate(self.cells, 1):
            if all(map(Cell.holds, cells, values)):
                found.append(number)
                if self.content.hit_policy != "collect":
                    break
            elif self.content.hit_policy != "unique":
                self._require_inputs(cells, values, scope)
        if not found:
            for cells in self.cells:
                self._require_inputs(cells, values, scope)
            raise EvaluationError("TABLE_GAP", msg("table.no_row", table=self.name))
        return tuple(found)

    def output(self, rows: tuple[int, ...], name: str) -> Json:
        """Return the row's value, or under `collect` a list of the rows' values."""
        if name not in self.outputs:
            raise EvaluationError("MISSING_FIELD", msg("table.no_output", table=self.name, output=name))
        values = [self.content.rows[number - 1].then[list(self.outputs).index(name)] for number in rows]
        if self.outputs[name] == "people":
            return [rule for rules in values for rule in rules]
        return values if self.content.hit_policy == "collect" else values[0]

    def rules(self) -> list[Rule]:
        """Return every rule that a row names."""
        columns = [position for position, kind in enumerate(self.outputs.values()) if kind == "people"]
        return list(
            map(Rule, dict.fromkeys(text for row in self.content.rows for c in columns for text in row.then[c]))
        )

    def outline(self) -> object:
        """Return all of the table that a process can depend on. Most changes to the rows leave it the same."""
        tested = [any(cell != ANYTHING for cell in column) for column in zip(*self.cells, strict=True)]
        rules = {rule for rule in self.rules() if rule.strategy in CHANGING_WITH_DATA}
        return self.content.inputs, self.outputs, self.content.hit_policy == "collect", tested, rules

    def _require_inputs(self, cells: list[Cell], values: list[Value | None], scope: Scope) -> None:
        """Leaving a field blank must not lead past a row that it might have matched, to a more lenient one."""
        if None in values and all(
            value is None or cell.holds(value) for cell, value in zip(cells, values, strict=True)
        ):
            blank = next(n for n, cell in enumerate(cells) if not cell.holds(values[n]))
            field = labels.titled(scope.schema, self.content.inputs[blank].field.split("."))
            raise EvaluationError("MISSING_FIELD", msg("table.input_blank", table=self.name, field=field))

    def _input(self, column: TableInput, scope: Scope) -> Value | None:
        value = lookup(scope.data, path := column.field.split("."))
        if value is None:
            return None
        with suppress(ValueError):
            if column.type == "date" and isinstance(value, str):
                return dates.day_number(dates.read_date(value, scope.zone), scope.zone)
            if _is_of(value, column.type):
                return cast(Value, value)
        field = labels.titled(scope.schema, path)
        raise EvaluationError("TYPE_MISMATCH", msg("table.input_type", table=self.name, field=field, type=column.type))

    def _read_row(self, number: int, row: TableRow) -> None:
        inputs, outputs = self.content.inputs, self.content.outputs
        if (len(row.when), len(row.then)) != (len(inputs), len(outputs)):
            message = msg("table.row_width", row=number, inputs=len(inputs), outputs=len(outputs))
            self.problems.append(Problem.of("INVALID_ROW", message))
            return
        self.cells.append([])
        for text, column in zip(row.when, inputs, strict=True):
            try:
                self.cells[-1].append(self._read_cell(text, column.type))
            except ValueError as error:
                self._refuse(number, column.field, reason_of(error))
        for value, output in zip(row.then, outputs, strict=True):
            try:
                _check_output(value, output.type)
            except ValueError as error:
                self._refuse(number, output.name, reason_of(error))

    def _refuse(self, number: int, column: str, fault: Message) -> None:
        self.problems.append(Problem.of("INVALID_CELL", msg("table.in_cell", row=number, column=column, fault=fault)))


def _is_of(value: Json, kind: OutputType) -> bool:
    return type_of(value) == JSON_TYPES[kind] and (kind != "integer" or value == Decimal(value).to_integral_value())


def _check_output(value: Json, kind: OutputType) -> None:
    if not _is_of(value, kind):
        raise ValueError(msg("table.wrong_type", text=str(value)[:60], type=kind))
    if kind == "date":
        date.fromisoformat(value)
    for rule in map(Rule, value if kind == "people" else ()):
        if rule.strategy in (*CHOICES, Strategy.TABLE) or (rule.formula and tree.tables(rule.formula.tree)):
            raise ValueError(msg("table.rule_not_allowed", rule=rule.text))
