"""Running a draft over past requests, to see whose route or approvers would differ."""

from collections import Counter
from typing import get_args

from signoff_core.engine import backtest
from signoff_core.engine.state import Status
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.specification import read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, catalog, drafts, lookup
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import visibility
from signoff_core.services.instances.facts import StoredFacts
from signoff_core.services.instances.ids import ID_LENGTH
from signoff_core.services.instances.queries import preview
from signoff_core.services.instances.repository import BY_DEFINITION, STATES
from signoff_core.services.jobs.kind import BatchResult, Kind, damaged_finding, titled
from signoff_core.services.jobs.repository import BACKTEST_SUBJECTS, KEPT_MS, BacktestSubject, StoredJob
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session
from signoff_core.wire.jobs import BacktestJob, Finding, Remark

_REQUESTS_PER_BATCH = 25
_STATUSES: tuple[Status, ...] = get_args(Status)


def _authorise(call: Call, request: BacktestJob) -> None:
    if call.caller.holds(Permission.ADMIN):
        return
    definition = access.readable(call, request.definition)
    if not visibility.reads_everything(call) and not visibility.manages(call, definition.id):
        raise PermissionDenied(msg("job.backtest_needs", permission=Permission.INSTANCES_READ))


def _prepare(call: Call, request: BacktestJob, job_id: str) -> BacktestJob:
    session, definition = call.session, lookup.find(call.session, request.definition)
    if request.version and request.specification:
        raise InvalidArgument(msg("definition.version_and_specification"))
    if request.version:
        published = catalog.load(session, definition.id, request.version)
        candidate = BacktestSubject(published.document, published.frozen)
    else:
        stated = request.specification or drafts.working(session, definition).document
        candidate = BacktestSubject(*preview.runnable(call, definition, stated))
    BACKTEST_SUBJECTS.create(session, candidate, job_id, expires=session.now + KEPT_MS)
    return BacktestJob(definition=definition.id, version=request.version)


def _run_batch(session: Session, job: StoredJob, request: BacktestJob) -> BatchResult:
    # Running requests go last: one that ends meanwhile is missed, rather than counted twice.
    statuses = _STATUSES[::-1]
    place, _, position = (job.cursor or "0").partition("|")
    span = BY_DEFINITION.span(request.definition, statuses[int(place)])
    entries = span.after(position).positions(session, _REQUESTS_PER_BATCH)
    candidate = BACKTEST_SUBJECTS.get(session, job.id)
    if not entries or candidate is None:
        return BatchResult(str(int(place) + 1) if int(place) + 1 < len(statuses) else None)
    process, _ = compile_process(read_specification(candidate.document), candidate.frozen)
    findings = list(filter(None, (_examine(session, entry[-ID_LENGTH:], process) for entry in entries)))
    counts = Counter(finding.outcome for finding in findings)
    return BatchResult(f"{place}|{entries[-1]}", len(findings), counts, [f for f in findings if f.remarks])


def _examine(session: Session, instance_id: str, candidate: Process) -> Finding | None:
    try:
        return _compare(session, instance_id, candidate)
    except Damaged as damaged:
        return damaged_finding(instance_id, damaged)


def _compare(session: Session, instance_id: str, candidate: Process) -> Finding | None:
    state = STATES.get(session, instance_id)
    if state is None:
        return None
    past = backtest.Past.of(state, instances.entries(session, instance_id), instances.load_input(session, instance_id))
    facts = StoredFacts(session, state.header.definition_id, instance_id)
    own = instances.process_of(session, state)
    differences = backtest.compare(past, own, candidate, facts)
    remarks = [
        Remark(each.kind, each.node_id, None, each.before, each.after).saying(each.message) for each in differences
    ]
    return Finding(instance_id, state.header.title, "different" if remarks else "same", titled(remarks, candidate, own))


KIND = Kind(_authorise, _prepare, _run_batch)
