"""What the processes of a project use."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from signoff_core.checks import references
from signoff_core.checks.deadlines import calendars_used
from signoff_core.model.specification import Frozen, read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.process.rules import Rule
from signoff_core.projects.model import Grant, ProcessFile, Project, Settings


class Uses(NamedTuple):
    forms: set[str]
    calendars: set[str]
    tables: set[str]
    totals: set[str]
    processes: set[str]
    queues: set[str]


def outline(file: ProcessFile) -> Process:
    return compile_process(read_specification(file.specification), Frozen())[0]


def uses_of(file: ProcessFile) -> Uses:
    process = outline(file)
    named = references(process)
    called = {call.definition_id for call in named.subprocesses.values() if call.definition_id}
    calendars = set(calendars_used(process))
    return Uses(set(named.forms), calendars, set(process.tables), set(process.totals), called, set(named.queues))


def in_order(project: Project) -> list[str]:
    """Return the processes, each after those that it calls. Publishing reports a cycle."""
    calls = {name: sorted(uses_of(file).processes) for name, file in project.processes.items()}
    try:
        return [name for name in TopologicalSorter(calls).static_order() if name in calls]
    except CycleError:
        return list(calls)


def only(project: Project, names: Iterable[str]) -> Project:
    """Return the part of the project that these processes need."""
    part, pending, queues = Project(people=project.people), list(names), set[str]()
    while pending:
        name = pending.pop()
        part.processes[name] = project.processes[name]
        used = uses_of(project.processes[name])
        pending += used.processes - part.processes.keys()
        queues |= used.queues
        for kind in ("forms", "calendars", "tables", "totals"):
            part.parts(kind).update({each: project.parts(kind)[each] for each in sorted(getattr(used, kind))})
    wanted = {file.category for file in part.processes.values()}
    categories = {name: each for name, each in project.settings.categories.items() if name in wanted}
    part.settings = Settings(queues=sorted(queues), categories=categories)
    part.documents = project.documents
    return part


def named_in(grants: Iterable[Grant]) -> Iterator[tuple[str, str]]:
    """Yield each of the `users` and `departments` that must exist for the grants to be set."""
    for grant in grants:
        with suppress(ValueError):
            rule = Rule(grant.subject)
            if rule.strategy == "user" or rule.strategy.startswith("dept"):
                yield from (("users" if rule.strategy == "user" else "departments", each) for each in rule.ids)
