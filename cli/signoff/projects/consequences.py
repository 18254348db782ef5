"""What only the installation can say about a plan: what a version changes and weakens, and a back-test."""

from collections.abc import Iterator
from itertools import islice

from signoff.client import models
from signoff.client.errors import ApiError, NotFound
from signoff.projects import words
from signoff.projects.planning import Planner, Step
from signoff_core.model import exact
from signoff_core.projects import uses

_FINDINGS_SHOWN = 20


def add_differences(planner: Planner, steps: list[Step]) -> list[models.Weakening]:
    """Put each new version's differences among its details, and return the controls that they weaken."""
    weakened = []
    for step in steps:
        versions = planner.remote.versions.get(step.name)
        if step.kind == "processes" and step.is_content and versions:
            specification = planner.project.processes[step.name].specification
            found = planner.client.definitions.diff_draft(step.name, versions[0].version, specification)
            step.details += words.differences(found.behaviour)
            step.details += [f"its drawing or wording changes in {len(found.layout)} places"] * bool(found.layout)
            step.details += [f"WEAKENS {each.name}: {each.message}" for each in found.weakens]
            weakened += found.weakens
    return weakened


def obstacles(planner: Planner, steps: list[Step]) -> Iterator[str]:
    """Yield what would stop the plan half way, as far as that can be known beforehand."""
    client, remote, me = planner.client, planner.remote, planner.client.me()
    if steps and models.Permission.DEFINITIONS_PUBLISH not in me.permissions:
        yield f"Applying needs the permission {models.Permission.DEFINITIONS_PUBLISH}"
    for step in steps:
        if step.kind == "tables":
            file = planner.project.tables[step.name]
            if file.effective_from and step.name not in remote.project.tables:
                yield f"{step.resource}: it is new here, so it has no rows for the time before its effective_from"
            problems = client.tables.check(step.name, file.content()).problems
            yield from (f"{step.resource}: {each.message}" for each in problems)
        elif step.sets_grants:
            old = remote.grants.get(step.name)
            if not (old.can_change if old else me.user or models.Permission.ADMIN in me.permissions):
                yield f"{step.resource}: changing its grants needs its MANAGE grant or the permission admin"
            yield from (f"{step.resource}: {each}" for each in _unknown_subjects(planner, step.name))


def _unknown_subjects(planner: Planner, name: str) -> Iterator[str]:
    directory, old = planner.client.directory, planner.remote.grants.get(name)
    held = {grant.subject for grant in old.grants} if old else set()
    for kind, each in uses.named_in(
        grant for grant in planner.project.processes[name].grants if grant.subject not in held
    ):
        try:
            if kind == "departments":
                directory.department(each)
            elif not directory.user(each).active:
                yield f"a grant names {each}, who is not active here"
        except NotFound:
            yield (
                f"a grant names {each}, who is not in the directory here"
                if kind == "users"
                else f"a grant names the department {each}, which is not here"
            )


def backtests(planner: Planner, steps: list[Step]) -> Iterator[str]:
    """Yield the past requests that would have gone another way."""
    project, changed = planner.project, {step.name for step in steps if step.kind == "tables"}
    for name, file in project.processes.items():
        tables = {each: project.tables[each].content() for each in uses.uses_of(file).tables & changed}
        if name not in planner.remote.project.processes or not (tables or name in planner.published):
            continue
        job = {"kind": "backtest", "definition": name, "specification": file.specification, "tables": tables}
        try:
            ended = planner.client.jobs.wait(planner.client.jobs.start(exact.convert(job, models.BacktestJob)).job.id)
        except ApiError as error:
            yield f"No back-test of {name}: {error.message}"
            continue
        different, total = ended.counts.get("different", 0), sum(ended.counts.values())
        unfinished = "" if ended.state == "done" else f" It is {ended.state}."
        yield f"Back-test of {name}: {different} of {total} past requests would have gone another way.{unfinished}"
        found = islice(planner.client.jobs.report(ended.id, outcome="different"), _FINDINGS_SHOWN)
        yield from (f"  {words.finding(each)}" for each in found)
        if different > _FINDINGS_SHOWN:
            yield f"  For the rest, run: signoff jobs report {ended.id}"
