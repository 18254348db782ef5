"""Warnings for rules and conditions that name nobody today. The directory may still be filled in."""

from collections.abc import Iterator
from itertools import islice

from signoff_core.checks import literals
from signoff_core.model.messages import msg
from signoff_core.model.people import Membership
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Process
from signoff_core.process.rules import Rule, Strategy
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.store.session import Session

_DEPARTMENTS = (Strategy.DEPT, Strategy.DEPT_TREE, Strategy.DEPT_LEADER, Strategy.DEPT_LEADERS)
_SETS: dict[Strategy, Membership] = {Strategy.ROLE: "role", Strategy.POST: "post", Strategy.GROUP: "group"}
_MOST_SETS = 200
"""Each costs a query, so only this many are looked at."""


def unknown(session: Session, process: Process) -> list[Problem]:
    directory = DirectoryReader(session)
    named = dict.fromkeys((node_id, rule.strategy, name) for node_id, rule in rules_of(process) for name in rule.ids)
    users = directory.users([name for _, strategy, name in named if strategy is Strategy.USER])
    departments = directory.departments([name for _, strategy, name in named if strategy in _DEPARTMENTS])
    sets = dict.fromkeys((strategy, name) for _, strategy, name in named if strategy in _SETS)
    empty = {key for key in islice(sets, _MOST_SETS) if not any(directory.members(_SETS[key[0]], key[1]))}
    warnings = []
    for node_id, strategy, name in named:
        where = msg("common.node", step=process.nodes[node_id]) if node_id else msg("setting.exclude")
        if strategy is Strategy.USER and not (name in users and users[name].active):
            warnings.append(Problem.of("UNKNOWN_USER", msg("definition.unknown_user", where=where, user=name), node_id))
        elif strategy in _DEPARTMENTS and name not in departments:
            warnings.append(
                Problem.of("UNKNOWN_DEPARTMENT", msg("definition.unknown_department", where=where, name=name), node_id)
            )
        elif (strategy, name) in empty:
            warnings.append(
                Problem.of("NO_MEMBERS", msg("definition.no_members", where=where, kind=strategy, name=name), node_id)
            )
    return [*warnings, *_unknown_in_formulas(directory, process)]


def _unknown_in_formulas(directory: DirectoryReader, process: Process) -> Iterator[Problem]:
    named = literals.directory_ids(process)
    users = directory.users([each.id for each in named if each.kind == "user"])
    departments = directory.departments([each.id for each in named if each.kind == "department"])
    roles = dict.fromkeys(each.id for each in named if each.kind == "role")
    empty = {role for role in islice(roles, _MOST_SETS) if not any(directory.members("role", role))}
    for kind, name, node_id, edge_id in named:
        if kind == "user" and not (name in users and users[name].active):
            yield Problem.of("UNKNOWN_USER", msg("drafting.unknown_user", value=name), node_id, edge_id)
        elif kind == "department" and name not in departments:
            yield Problem.of("UNKNOWN_DEPARTMENT", msg("drafting.unknown_department", value=name), node_id, edge_id)
        elif kind == "role" and name in empty:
            yield Problem.of("NO_MEMBERS", msg("drafting.unknown_role", value=name), node_id, edge_id)


def rules_of(process: Process) -> Iterator[tuple[str | None, Rule]]:
    for node in process.nodes.values():
        yield from ((node.id, rule) for rule in node.data.all_rules)
    yield from ((None, rule) for rule in process.excluded)
