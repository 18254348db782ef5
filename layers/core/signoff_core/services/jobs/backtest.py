"""Running a draft over past requests, to see whose route or approvers would differ."""

from collections import Counter
from typing import get_args

from msgspec import Struct

from signoff_core.engine import backtest
from signoff_core.engine.state import Status
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.specification import Frozen, read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.services.call import Call
from signoff_core.services.definitions import access, catalog, drafts, lookup
from signoff_core.services.jobs.records import KEPT_MS, Kind, StoredJob, Stride, titled
from signoff_core.services.requests import preview, sight, slots, storage
from signoff_core.services.requests.facts import StoredFacts
from signoff_core.store.session import Session, after
from signoff_core.store.slots import Slot
from signoff_core.wire.jobs import BacktestJob, Finding, Remark

_REQUESTS_PER_STRIDE = 25
_STATUSES: tuple[Status, ...] = get_args(Status)


class _Candidate(Struct, frozen=True):
    """A copy, so that editing the draft does not change a job that is under way."""

    document: JsonObject
    frozen: Frozen


def _authorise(call: Call, request: BacktestJob) -> None:
    if call.caller.holds(Permission.ADMIN):
        return
    definition = access.readable(call, request.definition)
    if not sight.reads_everything(call) and not sight.manages(call, definition.id):
        raise PermissionDenied(msg("job.backtest_needs", permission=Permission.INSTANCES_READ))


def _prepare(call: Call, request: BacktestJob, job_id: str) -> BacktestJob:
    session, definition = call.session, lookup.find(call.session, request.definition)
    if request.version and request.specification:
        raise InvalidArgument(msg("definition.version_and_specification"))
    if request.version:
        published = catalog.load(session, definition.id, request.version)
        candidate = _Candidate(published.document, published.frozen)
    else:
        stated = request.specification or drafts.working(session, definition).document
        candidate = _Candidate(*preview.runnable(call, definition, stated))
    session.create(_slot(job_id), candidate, expires=session.now + KEPT_MS)
    return BacktestJob(definition=definition.id, version=request.version)


def _stride(session: Session, job: StoredJob, request: BacktestJob) -> Stride:
    # Running requests go last: one that ends meanwhile is missed, rather than counted twice.
    statuses = _STATUSES[::-1]
    place, _, position = (job.cursor or "0").partition("|")
    span = slots.of_definition(request.definition, statuses[int(place)])
    entries = session.query_index(
        slots.BY_DEFINITION, after(span, position) if position else span, _REQUESTS_PER_STRIDE
    )
    candidate = session.get(_slot(job.id))
    if not entries or candidate is None:
        return Stride(str(int(place) + 1) if int(place) + 1 < len(statuses) else None)
    process, _ = compile_process(read_specification(candidate.document), candidate.frozen)
    findings = list(filter(None, (_compare(session, entry.sk[-slots.ID_LENGTH :], process) for entry in entries)))
    counts = Counter(finding.outcome for finding in findings)
    return Stride(f"{place}|{entries[-1].sk}", len(findings), counts, [f for f in findings if f.remarks])


def _compare(session: Session, instance_id: str, candidate: Process) -> Finding | None:
    state = storage.load_state(session, instance_id)
    if state is None:
        return None
    past = backtest.Past.of(state, storage.entries(session, instance_id), storage.load_input(session, instance_id))
    facts = StoredFacts(session, state.header.definition_id, instance_id)
    own = storage.process_of(session, state)
    differences = backtest.compare(past, own, candidate, facts)
    remarks = [
        Remark(each.kind, each.node_id, None, each.before, each.after).saying(each.message) for each in differences
    ]
    return Finding(instance_id, state.header.title, "different" if remarks else "same", titled(remarks, candidate, own))


def _slot(job_id: str) -> Slot[_Candidate]:
    return Slot(f"backtest|{job_id}", "-", _Candidate)


KIND = Kind(_authorise, _prepare, _stride)
