"""Policies, material fields and separation of duties name real things, and each has an effect."""

from collections import Counter
from collections.abc import Iterator

from signoff_core.checks.formulas import data_shape
from signoff_core.checks.policies.precedence import Precedence
from signoff_core.conditions.typecheck import unknown_field
from signoff_core.model.messages import Message, msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Node, Process
from signoff_core.process.rules import CHOICES, FROM_FIELDS


def check(process: Process) -> tuple[list[Problem], list[Problem]]:
    return [
        *_policies(process),
        *_material_fields(process),
        *_exclusions(process),
        *_distinct_sets(process),
        *_derived(process),
    ], []


def _policies(process: Process) -> Iterator[Problem]:
    policies = process.specification.settings.policies
    for name, uses in Counter(policy.name for policy in policies).items():
        if uses > 1:
            yield Problem.of("INVALID_SETTING", msg("control.same_name", count=uses, name=name))
    for policy in policies:
        for node_id in dict.fromkeys(policy.require):
            node = process.nodes.get(node_id)
            # An automatic approval is left to the proof, which shows the run that it lets through.
            if node is None or not node.voting or node.data.verdict == "rejected":
                yield _wrong_node(
                    msg("control.policy_requires", name=policy.name), node_id, node, msg("control.human_approval")
                )


def _material_fields(process: Process) -> Iterator[Problem]:
    return unknown_fields(
        process,
        msg("common.process_setting", key="material_fields"),
        process.specification.settings.material_fields or (),
    )


def _derived(process: Process) -> Iterator[Problem]:
    specification = process.specification
    unique = tuple(field for fields in specification.settings.unique for field in fields)
    yield from unknown_fields(process, msg("common.process_setting", key="unique"), unique)
    if process.computed and (kind := specification.input_type.kind) != "OBJECT":
        yield Problem.of(
            "NO_EFFECT", msg("check.idle", key="computed", reason=msg("check.idle_without_fields", kind=kind))
        )
    for node in process.nodes.values():
        written = (name for name, access in node.data.permissions.items() if access in ("write", "required"))
        for name in sorted(process.computed.keys() & {*node.data.writes, *written}):
            yield Problem.of("CONFLICTING_SETTINGS", msg("authority.writes_computed", field=name, step=node), node.id)


def unknown_fields(process: Process, where: Message, fields: tuple[str, ...]) -> Iterator[Problem]:
    shape = data_shape(process)
    for field in dict.fromkeys(fields):
        path = tuple(field.split("."))
        if "" in path:
            yield Problem.of("INVALID_SETTING", msg("common.at", where=where, fault=msg("check.bad_path", path=field)))
        elif not shape.declares(path):
            yield Problem.of("UNKNOWN_FIELD", msg("common.at", where=where, fault=unknown_field(path, shape)))


def _exclusions(process: Process) -> Iterator[Problem]:
    fields = tuple(field for rule in process.excluded if rule.strategy in FROM_FIELDS for field in rule.ids)
    yield from unknown_fields(process, msg("setting.exclude"), fields)
    for rule in process.excluded:
        if rule.strategy in CHOICES:
            message = msg("control.excludes_chosen", rule=rule.text)
            yield Problem.of("INVALID_SETTING", message)


def _distinct_sets(process: Process) -> Iterator[Problem]:
    sets = process.specification.settings.separation.distinct
    has_start = any(node.data.begins for node in process.nodes.values())
    precedence = Precedence(process) if sets and has_start else None
    for position, stated in enumerate(sets, 1):
        where, members = msg("control.set", position=position), list(dict.fromkeys(stated))
        if len(members) < 2:
            yield Problem.of("NO_EFFECT", msg("control.set_too_small", where=where))
        for node_id in members:
            node = process.nodes.get(node_id)
            if node is None or not (node.is_human_approval or node.data.call):
                yield _wrong_node(
                    msg("control.set_names", where=where), node_id, node, msg("control.approval_or_child")
                )
            elif precedence and node.data.call:
                yield from _beside_child(where, node_id, members, precedence)


def _beside_child(where: Message, node_id: str, members: list[str], precedence: Precedence) -> Iterator[Problem]:
    """A child learns who is barred when it starts, and its parent learns who decided when it ends."""
    if other := next((other for other in members if precedence.may_overlap(node_id, other)), None):
        message = msg("control.beside_child", where=where, step=node_id, other=other)
        yield Problem.of("INVALID_SETTING", message, node_id)


def _wrong_node(who: Message, node_id: str, node: Node | None, wanted: Message) -> Problem:
    message = msg("control.wrong_step" if node else "control.no_step", who=who, step=node or node_id, wanted=wanted)
    return Problem.of("INVALID_SETTING", message, node_id if node else None)
