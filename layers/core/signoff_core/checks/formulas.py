"""Conditions and expressions name real fields, and use them as their types allow."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from signoff_core.conditions import tree
from signoff_core.conditions.shapes import DataShape, Shape
from signoff_core.conditions.solver import overlaps
from signoff_core.conditions.tree import Path
from signoff_core.conditions.typecheck import BOOLEAN, Types, faults_of
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.model.problems import Problem
from signoff_core.process.formula import Formula
from signoff_core.process.graph import Node, Process
from signoff_core.process.rules import Rule

IDS = frozenset(["string", "number", "array", "null"])


class Use(NamedTuple):
    formula: Formula
    wanted: Types | None
    where: Message
    node_id: str | None = None
    edge_id: str | None = None
    reads_child: bool = False
    judges: bool = False
    """Whether it is about a candidate, and so may read `$approver`."""
    before_totals: bool = False


def check(process: Process) -> tuple[list[Problem], list[Problem]]:
    own, child = data_shape(process), DataShape(None)
    problems = [
        Problem.of(fault.code, msg("common.at", where=use.where, fault=fault.message), use.node_id, use.edge_id)
        for use in uses(process)
        for fault in faults_of(use.formula.tree, use.wanted, child if use.reads_child else own, process.zone)
    ]
    for use in uses(process):
        problems += [Problem.of("UNKNOWN_FIELD", fault, use.node_id, use.edge_id) for fault in misplaced(process, use)]
    return problems, []


def misplaced(process: Process, use: Use) -> Iterator[Message]:
    """Yield a message for each fact that is not known where the expression is worked out."""
    expr = use.formula.tree
    if tree.facts(expr, "approver") and not use.judges:
        yield msg("authority.no_approver", where=use.where)
    if use.reads_child and tree.ANY_FIELD in tree.fields(expr):
        yield msg("authority.not_from_child", where=use.where)
    for name in () if use.reads_child else dict.fromkeys(tree.facts(expr, "total")):
        if use.before_totals:
            yield msg("total.too_early", where=use.where)
        elif name not in process.totals:
            yield msg("total.not_added", where=use.where, total=name)


def data_shape(process: Process) -> DataShape:
    """The fields of the input, and those that step forms, workers and sub-processes add."""
    kind = process.specification.input_type.kind
    additions = [schema for node in process.nodes.values() if (schema := _schema_added_by(process, node)) is not None]
    computed = {name: formula.tree for name, formula in process.computed.items()}
    additions += [{"properties": {name: {} for name in computed}}] if computed else []
    return DataShape(process.schema if kind == "OBJECT" else {"type": kind.lower()}, additions, computed)


def fields_written(process: Process, node: Node) -> frozenset[Path]:
    by_people = (name for name, access in process.permissions_at(node).items() if access in ("write", "required"))
    written = frozenset((name,) for name in (*node.data.writes, *by_people))
    return written | {(name,) for name, sources in process.sources.items() if overlaps(sources, written)}


def _schema_added_by(process: Process, node: Node) -> JsonObject | None:
    if node.voting and node.data.form_name:
        # A form that has not been looked up may hold any field.
        return process.form_of(node) or {}
    return {"properties": {name: {} for name in node.data.writes}} if node.data.writes else None


def uses(process: Process) -> Iterator[Use]:
    """Yield every condition and expression of the process."""
    for edge in process.edges.values():
        if edge.data.condition:
            yield Use(edge.data.condition, BOOLEAN, msg("check.edge_condition", edge=edge.id), edge.source, edge.id)
    for node in process.nodes.values():
        yield from _node_uses(node)
    for policy in process.policies:
        yield Use(policy.when, BOOLEAN, msg("check.policy_condition", name=policy.name))
        if policy.authority:
            yield Use(policy.authority, BOOLEAN, msg("setting.policy", name=policy.name), judges=True)
    declared = Shape(process.schema or {})
    for name, formula in process.computed.items():
        yield Use(
            formula, declared.domain((name,)).types, msg("setting.entry", key="computed", name=name), before_totals=True
        )
    for formula, message in process.validations:
        yield Use(formula, BOOLEAN, msg("setting.entry", key="validations", name=message[:60]))
    for name, formula in process.totals.items():
        yield Use(
            formula, frozenset(["number", "null"]), msg("setting.entry", key="totals", name=name), before_totals=True
        )
    yield from rule_uses(process.excluded, msg("setting.exclude"), None)


def _node_uses(node: Node) -> Iterator[Use]:
    where = msg("check.node", step=node)
    if (step := node.voting) and step.skip_when:
        yield Use(step.skip_when, BOOLEAN, msg("check.skip_condition", where=where), node.id)
    if step and step.eligible_when:
        yield Use(step.eligible_when, BOOLEAN, msg("common.setting", key="eligibleWhen"), node.id, judges=True)
    for formula in (span.formula for span in node.data.spans if span.formula):
        yield Use(formula, frozenset(["number"]), msg("deadline.of", where=where), node.id)
    if target := node.data.target_formula:
        yield Use(target, frozenset(["string"]), msg("deadline.of", where=where), node.id)
    yield from rule_uses(node.data.all_rules, where, node.id)
    if call := node.data.call:
        for name, formula in (call.inputs or {}).items():
            yield Use(formula, None, msg("check.child_input", name=name, where=where), node.id)
        for name, formula in call.outputs.items():
            yield Use(formula, None, msg("check.child_output", name=name, where=where), node.id, reads_child=True)


def rule_uses(rules: Iterable[Rule | None], where: Message, node_id: str | None) -> Iterator[Use]:
    return (
        Use(
            rule.formula,
            BOOLEAN if rule.authority else IDS,
            msg("check.people_expression", where=where),
            node_id,
            judges=bool(rule.authority),
        )
        for rule in rules
        if rule and rule.formula
    )
