"""Settings of the new version that a request, as it stands there, would break."""

from collections.abc import Iterable, Iterator

from signoff_core import conditions
from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import DataChanged
from signoff_core.engine.events.tasks import SignersAdded, TaskApproved, TaskCreated, TaskRecalled
from signoff_core.engine.migration import deciders_at
from signoff_core.engine.people import poll, separation
from signoff_core.engine.people.bench import Bench
from signoff_core.engine.run import Run
from signoff_core.engine.state import Visit
from signoff_core.model import exact, limits, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.problems import Problem
from signoff_core.process.nodes import Approval, Subprocess


def objections(run: Run, before: Run, history: Iterable[AnyEvent]) -> Iterator[Problem]:
    """`before` is the request on its old version. The history is read only if the new one has material fields."""
    if run.state.deadline is not None and run.state.deadline <= run.now:
        yield Problem("TIMEOUT", "The request is older than the new version's timeout_ms, and would fail at once")
    yield from _misfit(run, before)
    for visit in run.state.visits:
        match run.process.nodes[visit.node].data:
            case Approval():
                yield from _quorum(run, visit)
                yield from _barred_people(run, visit)
            case Subprocess() if visit.touched:
                yield from _unbound_child(run, before, visit)
    if run.process.specification.settings.material_fields:
        yield from _stale_approvals(run, history)


def _misfit(run: Run, before: Run) -> Iterator[Problem]:
    new, data = run.process, run.request.data
    stated = new.specification.input_type
    if not schemas.is_kind(data, stated.kind):
        yield Problem("DATA_MISMATCH", f"The new version takes input of kind {stated.kind}")
    elif len(exact.dumps(data)) > limits.DATA_BYTES:
        yield Problem("DATA_MISMATCH", f"With the new defaults, the data passes {limits.DATA_BYTES // 1024} KiB")
    elif schema := run.facts.collection_schema(stated.collection) if stated.collection else new.schema:
        if (schema, new.added_fields) == (before.schema(), before.process.added_fields):
            return
        added = new.added_fields - schemas.resolve(schema, schema).get("properties", {}).keys()
        try:
            schemas.validate(schema, {field: value for field, value in data.items() if field not in added}, "data")
        except InvalidArgument as error:
            yield Problem("DATA_MISMATCH", f"The data does not fit the new version. {error.message}")


def _quorum(run: Run, visit: Visit) -> Iterator[Problem]:
    seats = sum(not task.parent for task in run.state.tasks_at(visit.id))
    if seats and poll.verdict(run, visit, seats) == "rejected":
        approvals = sum(vote.approved for vote in visit.votes)
        message = (
            f"{visit.node!r} could no longer be approved under its new settings: it has {approvals} approving, "
            f"{len(visit.votes) - approvals} rejecting and {seats} yet to vote"
        )
        yield Problem("QUORUM", message, visit.node)


def _barred_people(run: Run, visit: Visit) -> Iterator[Problem]:
    holders = [task for task in run.state.tasks_at(visit.id) if task.kind != "loan"]
    bench = Bench(run, visit)
    for user in run.facts.users([*deciders_at(run.state, visit), *(task.assignee for task in holders)]).values():
        holds = any(task.assignee == user.id for task in holders)
        objection = bench.objection(user) or (holds and bench.bars_as_starter(user.id) and "they started the request")
        if objection:
            role, advice = ("holds a task at", ". Reassign it first") if holds else ("has decided", "")
            message = f"{user.id!r} {role} {visit.node!r}, which the new version forbids: {objection}{advice}"
            yield Problem("SEPARATION", message, visit.node)


def _unbound_child(run: Run, before: Run, visit: Visit) -> Iterator[Problem]:
    """A child is told once, as it starts, who may not decide and whether to report who did."""
    told = separation.lineage_at(before, before.state.visit(visit.id).node)
    needed = separation.lineage_at(run, visit.node)
    if needed.reports_deciders > told.reports_deciders or not set(needed.excluded) <= set(told.excluded):
        message = f"The sub-process at {visit.node!r} began without the new version's separation of duties"
        yield Problem("SEPARATION", message, visit.node)


def _stale_approvals(run: Run, history: Iterable[AnyEvent]) -> Iterator[Problem]:
    fields, data = run.process.specification.settings.material_fields, run.submitted()
    visit_of: dict[int, int] = {}
    changed_since: dict[int, set[str]] = {}
    for event in history:
        match event:
            case TaskCreated():
                visit_of[event.task] = event.visit
            case TaskApproved() | SignersAdded(position="after"):
                changed_since.setdefault(event.task, set())
            case TaskRecalled():
                changed_since.pop(event.task, None)
            case DataChanged():
                earlier, data = data, event.applied_to(data)
                changed = {field for field in fields if _value(earlier, field) != _value(data, field)}
                for since in changed_since.values():
                    since |= changed
    # A recall moves the other votes to a fresh visit.
    visit_of |= {vote.task: visit.id for visit in run.state.visits for vote in visit.votes}
    for visit in run.state.visits:
        if stale := {field for task, since in changed_since.items() if visit_of[task] == visit.id for field in since}:
            message = (
                f"{visit.node!r} was approved before a change to {', '.join(sorted(stale))}, which the new version "
                "calls material. Return the request to that step first"
            )
            yield Problem("MATERIAL_CHANGE", message, visit.node)


def _value(data: Json, field: str) -> bytes:
    return exact.canonical(conditions.lookup(data, tuple(field.split("."))))
