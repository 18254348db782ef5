"""A process fits the decision tables and the totals that it names."""

from collections.abc import Iterator, Mapping

from signoff_core.checks import controls, formulas
from signoff_core.conditions import tree
from signoff_core.conditions.typecheck import faults_of
from signoff_core.model import limits
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.totals import STARTER_KEY, TotalRule
from signoff_core.process.graph import Process
from signoff_core.process.rules import FROM_FIELDS, Strategy
from signoff_core.process.tables.table import APPROVERS, JSON_TYPES, Table


def check_totals(process: Process, totals: Mapping[str, TotalRule]) -> Iterator[Problem]:
    for name in process.totals:
        if name not in totals:
            yield Problem.of("UNKNOWN_TOTAL", msg("total.unknown", total=name))
        else:
            fields = tuple(field for field in totals[name].by if field != STARTER_KEY)
            yield from controls.unknown_fields(process, msg("total.key", total=name), fields)


def check_names(process: Process, tables: Mapping[str, object]) -> Iterator[Problem]:
    if len(process.tables) > limits.TABLES_PER_PROCESS:
        yield Problem.of("INVALID_SETTING", msg("table.too_many", most=limits.TABLES_PER_PROCESS))
    yield from (
        Problem.of("UNKNOWN_TABLE", msg("table.unknown", table=name)) for name in process.tables if name not in tables
    )


def check(process: Process, table: Table) -> Iterator[Problem]:
    yield from _inputs(process, table)
    yield from _rules(process, table)
    shape = formulas.data_shape(process)
    shape.outputs = {
        tree.Lookup(table.name, name): "array" if table.content.hit_policy == "collect" else JSON_TYPES[kind]
        for name, kind in table.outputs.items()
    }
    for use in formulas.uses(process):
        wanted = [each.output for each in tree.tables(use.formula.tree) if each.table == table.name]
        faults = [msg("table.no_output", table=table.name, output=name) for name in wanted if name not in table.outputs]
        faults += (
            [fault.message for fault in faults_of(use.formula.tree, use.wanted, shape, process.zone)] if wanted else []
        )
        yield from (
            Problem.of("TABLE_MISMATCH", msg("common.at", where=use.where, fault=f), use.node_id, use.edge_id)
            for f in faults
        )


def _inputs(process: Process, table: Table) -> Iterator[Problem]:
    where, shape = msg("table.named", table=table.name), formulas.data_shape(process)
    yield from controls.unknown_fields(process, where, tuple(each.field for each in table.content.inputs))
    order = list(process.computed)
    first_reader = next(
        (n for n, f in enumerate(process.computed.values()) if any(t.table == table.name for t in tree.tables(f.tree))),
        len(order),
    )
    for column in table.content.inputs:
        domain = shape.domain(tuple(column.field.split(".")))
        is_whole = domain.step is not None and domain.step.denominator == 1
        if JSON_TYPES[column.type] not in domain.types or (column.type == "integer" and not is_whole):
            yield Problem.of(
                "TABLE_MISMATCH", msg("table.input_type", table=table.name, field=column.field, type=column.type)
            )
        if column.field in order[first_reader:]:
            yield Problem.of("TABLE_MISMATCH", msg("table.input_too_late", table=table.name, field=column.field))


def _rules(process: Process, table: Table) -> Iterator[Problem]:
    if not any(rule.strategy is Strategy.TABLE and table.name in rule.ids for rule in process.rules):
        return
    where, shape, rules = msg("table.named", table=table.name), formulas.data_shape(process), table.rules()
    if table.outputs.get(APPROVERS) != "people":
        yield Problem.of("TABLE_MISMATCH", msg("table.no_approvers", table=table.name))
    fields = tuple(field for rule in rules if rule.strategy in FROM_FIELDS for field in rule.ids)
    yield from controls.unknown_fields(process, where, fields)
    for use in formulas.rule_uses(rules, where, None):
        faults = [fault.message for fault in faults_of(use.formula.tree, use.wanted, shape, process.zone)]
        for fault in (*faults, *formulas.misplaced(process, use)):
            yield Problem.of("TABLE_MISMATCH", msg("common.at", where=where, fault=fault))
