"""Conditions and expressions name real fields, and use them as their types allow."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from signoff_core.conditions.shapes import DataShape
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


def check(process: Process) -> tuple[list[Problem], list[Problem]]:
    own, child = data_shape(process), DataShape(None)
    problems = [
        Problem.of(fault.code, msg("common.at", where=use.where, fault=fault.message), use.node_id, use.edge_id)
        for use in uses(process)
        for fault in faults_of(use.formula.tree, use.wanted, child if use.reads_child else own, process.zone)
    ]
    return problems, []


def data_shape(process: Process) -> DataShape:
    """The fields of the input, and those that step forms, workers and sub-processes add."""
    kind = process.specification.input_type.kind
    additions = [schema for node in process.nodes.values() if (schema := _schema_added_by(process, node)) is not None]
    return DataShape(process.schema if kind == "OBJECT" else {"type": kind.lower()}, additions)


def fields_written(process: Process, node: Node) -> frozenset[Path]:
    by_people = (name for name, access in process.permissions_at(node).items() if access in ("write", "required"))
    return frozenset((name,) for name in (*node.data.writes, *by_people))


def _schema_added_by(process: Process, node: Node) -> JsonObject | None:
    if node.data.voting and node.data.form_name:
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
    yield from _rule_uses(process.excluded, msg("setting.exclude"), None)


def _node_uses(node: Node) -> Iterator[Use]:
    where = msg("check.node", step=node)
    if (step := node.data.voting) and step.skip_when:
        yield Use(step.skip_when, BOOLEAN, msg("check.skip_condition", where=where), node.id)
    yield from _rule_uses(node.data.all_rules, where, node.id)
    if call := node.data.call:
        for name, formula in (call.inputs or {}).items():
            yield Use(formula, None, msg("check.child_input", name=name, where=where), node.id)
        for name, formula in call.outputs.items():
            yield Use(formula, None, msg("check.child_output", name=name, where=where), node.id, reads_child=True)


def _rule_uses(rules: Iterable[Rule | None], where: Message, node_id: str | None) -> Iterator[Use]:
    return (
        Use(rule.formula, IDS, msg("check.people_expression", where=where), node_id)
        for rule in rules
        if rule and rule.formula
    )
