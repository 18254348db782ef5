"""Policies, material fields and separation of duties name real things, and each has an effect."""

from collections import Counter
from collections.abc import Iterator

from signoff_core.checks.formulas import data_shape
from signoff_core.checks.policies.precedence import Precedence
from signoff_core.conditions.typecheck import unknown_field
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Approval, Start, Subprocess
from signoff_core.process.rules import CHOICES, Strategy

_FROM_FIELDS = (Strategy.FIELD, Strategy.FIELD_DEPT_LEADER)


def check(process: Process) -> tuple[list[Problem], list[Problem]]:
    return [*_policies(process), *_material_fields(process), *_exclusions(process), *_distinct_sets(process)], []


def _policies(process: Process) -> Iterator[Problem]:
    policies = process.specification.settings.policies
    for name, uses in Counter(policy.name for policy in policies).items():
        if uses > 1:
            yield Problem("INVALID_SETTING", f"{uses} policies are named {name!r}. Give each its own name")
    for policy in policies:
        for node_id in dict.fromkeys(policy.require):
            node = process.nodes.get(node_id)
            # An automatic approval is left to the proof, which shows the run that it lets through.
            if node is None or not isinstance(node.data, Approval) or node.data.approve_type == "auto-reject":
                yield _wrong_node(f"The policy {policy.name!r} requires", node_id, node, "an approval by people")


def _material_fields(process: Process) -> Iterator[Problem]:
    return _unknown_fields(process, "settings.material_fields", process.specification.settings.material_fields or ())


def _unknown_fields(process: Process, where: str, fields: tuple[str, ...]) -> Iterator[Problem]:
    shape = data_shape(process)
    for field in dict.fromkeys(fields):
        path = tuple(field.split("."))
        if "" in path:
            yield Problem("INVALID_SETTING", f"{where}: {field!r} is not a name or a dotted path")
        elif not shape.declares(path):
            yield Problem("UNKNOWN_FIELD", f"{where}: {unknown_field(path, shape)}")


def _exclusions(process: Process) -> Iterator[Problem]:
    fields = tuple(field for rule in process.excluded if rule.strategy in _FROM_FIELDS for field in rule.ids)
    yield from _unknown_fields(process, "settings.separation.exclude", fields)
    for rule in process.excluded:
        if rule.strategy in CHOICES:
            message = (
                f"settings.separation.exclude holds {rule.text}, which would bar exactly those who are chosen to "
                "decide. Name the people with another rule"
            )
            yield Problem("INVALID_SETTING", message)


def _distinct_sets(process: Process) -> Iterator[Problem]:
    sets = process.specification.settings.separation.distinct
    has_start = any(isinstance(node.data, Start) for node in process.nodes.values())
    precedence = Precedence(process) if sets and has_start else None
    for position, stated in enumerate(sets, 1):
        where, members = f"Set {position} of settings.separation.distinct", list(dict.fromkeys(stated))
        if len(members) < 2:
            yield Problem("NO_EFFECT", f"{where} has no effect: it needs two different nodes to keep apart")
        for node_id in members:
            node = process.nodes.get(node_id)
            if node is None or not (node.is_human_approval or isinstance(node.data, Subprocess)):
                yield _wrong_node(f"{where} names", node_id, node, "an approval by people or a sub-process")
            elif precedence and isinstance(node.data, Subprocess):
                yield from _beside_child(where, node_id, members, precedence)


def _beside_child(where: str, node_id: str, members: list[str], precedence: Precedence) -> Iterator[Problem]:
    """A child learns who is barred when it starts, and its parent learns who decided when it ends."""
    if other := next((other for other in members if precedence.may_overlap(node_id, other)), None):
        message = (
            f"{where} names the sub-process {node_id!r} and {other!r}, which can run at the same time, so that one "
            "person could decide both. Put one after the other"
        )
        yield Problem("INVALID_SETTING", message, node_id)


def _wrong_node(who: str, node_id: str, node: Node | None, wanted: str) -> Problem:
    message = f"{who} {node_id!r}, which is not {wanted if node else 'a node'}. Give the id of {wanted}"
    return Problem("INVALID_SETTING", message, node_id if node else None)
