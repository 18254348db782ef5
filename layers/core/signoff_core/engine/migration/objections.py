"""Settings of the new version that an instance, as it stands there, would break."""

from collections.abc import Iterable, Iterator

from msgspec import UNSET, UnsetType

from signoff_core.engine import material
from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import DataChanged
from signoff_core.engine.events.tasks import ApprovalPending, SignersAdded, TaskApproved, TaskCreated, TaskRecalled
from signoff_core.engine.migration import deciders_at
from signoff_core.engine.people import separation, voting
from signoff_core.engine.people.gate import Gate
from signoff_core.engine.run import Run
from signoff_core.engine.visits import Visit
from signoff_core.model import exact, labels, limits, schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem


def objections(run: Run, before: Run, history: Iterable[AnyEvent]) -> Iterator[Problem]:
    """`before` is the instance on its old version. The history is read only if the material fields call for it."""
    if run.state.deadline is not None and run.state.deadline <= run.now:
        yield Problem.of("TIMEOUT", msg("migration.too_old"))
    yield from _misfit(run, before)
    for visit in run.state.visits:
        step = run.process.nodes[visit.node].data
        if step.voting:
            yield from _quorum(run, visit)
            yield from _barred_people(run, before, visit)
        elif step.call and visit.touched:
            yield from _unbound_child(run, before, visit)
    fields = run.process.specification.settings.material_fields
    if fields or (fields is UNSET and before.process.specification.settings.material_fields is not UNSET):
        yield from _stale_approvals(run, history)


def _misfit(run: Run, before: Run) -> Iterator[Problem]:
    new, data = run.process, run.instance.data
    stated = new.specification.input_type
    if not schemas.is_kind(data, stated.kind):
        yield Problem.of("DATA_MISMATCH", msg("migration.other_input", kind=stated.kind))
    elif len(exact.dumps(data)) > limits.DATA_BYTES:
        yield Problem.of("DATA_MISMATCH", msg("migration.too_large", most=limits.DATA_BYTES))
    elif schema := run.facts.collection_schema(stated.collection) if stated.collection else new.schema:
        if (schema, new.added_fields) == (before.schema(), before.process.added_fields):
            return
        added = new.added_fields - schemas.resolve(schema, schema).get("properties", {}).keys()
        values = {field: value for field, value in data.items() if field not in added}
        try:
            schemas.validate(schema, values, "data", stored=values)
        except InvalidArgument as error:
            yield Problem.of("DATA_MISMATCH", msg("migration.misfit", fault=error.msg))


def _quorum(run: Run, visit: Visit) -> Iterator[Problem]:
    seats = sum(not task.parent for task in run.state.tasks_at(visit.id))
    if seats and voting.verdict(run, visit, seats) == "rejected":
        approvals = sum(vote.approved for vote in visit.votes)
        message = msg(
            "migration.quorum",
            step=run.process.nodes[visit.node],
            approvals=approvals,
            rejections=len(visit.votes) - approvals,
            seats=seats,
        )
        yield Problem.of("QUORUM", message, visit.node)


def _barred_people(run: Run, before: Run, visit: Visit) -> Iterator[Problem]:
    held = {task.assignee: task.rule for task in run.state.tasks_at(visit.id) if task.kind != "loan"}
    gate, old_gate = Gate(run, visit), Gate(before, before.state.visit(visit.id))
    for user in run.facts.users([*deciders_at(run.state, visit), *held]).values():
        objection = gate.separation_objection(user)
        if user.id in held and user.active:
            objection = gate.objection(user, held[user.id])
        # Someone who has changed jobs since they voted is not the new version's fault.
        elif not objection and not old_gate.eligibility_objection(user):
            objection = gate.eligibility_objection(user)
        if objection:
            message = msg(
                "migration.barred_holder" if user.id in held else "migration.barred_decider",
                user=user.id,
                step=run.process.nodes[visit.node],
                why=objection.message,
            )
            ineligible = "POLICY_BREACH" if visit.node in run.process.required_nodes else "NOT_ELIGIBLE"
            yield Problem.of(ineligible if objection.reason == "ineligible" else "SEPARATION", message, visit.node)


def _unbound_child(run: Run, before: Run, visit: Visit) -> Iterator[Problem]:
    """A child is told once, as it starts, who may not decide and whether to report who did."""
    told = separation.lineage_at(before, before.state.visit(visit.id).node)
    needed = separation.lineage_at(run, visit.node)
    if needed.reports_deciders > told.reports_deciders or not set(needed.excluded) <= set(told.excluded):
        message = msg("migration.child_unbound", step=run.process.nodes[visit.node])
        yield Problem.of("SEPARATION", message, visit.node)


def _stale_approvals(run: Run, history: Iterable[AnyEvent]) -> Iterator[Problem]:
    fields, data = run.process.specification.settings.material_fields, run.submitted()
    visit_of: dict[int, int] = {}
    changed_since: dict[int, set[str]] = {}
    approvers: dict[int, str] = {}
    for event in history:
        match event:
            case TaskCreated():
                visit_of[event.task] = event.visit
            case TaskApproved() | ApprovalPending() | SignersAdded(position="after"):
                approvers[event.task] = event.assignee
                changed_since.setdefault(event.task, set())
            case TaskRecalled():
                changed_since.pop(event.task, None)
            case DataChanged():
                earlier, data = data, event.applied_to(data)
                changed = _material_changes(fields, earlier, data)
                for task, since in changed_since.items():
                    if fields or approvers[task] != event.actor:
                        since |= changed
    # A recall moves the other votes to a fresh visit.
    visit_of |= {vote.task: visit.id for visit in run.state.visits for vote in visit.votes}
    for visit in run.state.visits:
        if stale := {field for task, since in changed_since.items() if visit_of[task] == visit.id for field in since}:
            message = msg(
                "migration.stale",
                step=run.process.nodes[visit.node],
                fields=[labels.titled(run.schema(), each.split(".")) for each in sorted(stale)],
            )
            yield Problem.of("MATERIAL_CHANGE", message, visit.node)


def _material_changes(fields: tuple[str, ...] | UnsetType, old: JsonObject, new: JsonObject) -> set[str]:
    if fields is UNSET:
        return {field for field, value in old.items() if material.overwrites(value, new.get(field))}
    before, after = material.values_of(old, fields), material.values_of(new, fields)
    return {field for field in fields if not material.is_same(before[field], after[field])}
