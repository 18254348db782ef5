"""Running a draft over past requests, to see whose route or approvers would differ."""

from collections import Counter
from fractions import Fraction
from typing import get_args

from msgspec.structs import replace

from signoff_core.engine import backtest
from signoff_core.engine.keys import Claim
from signoff_core.engine.state import State, Status
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.specification import read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.process.tables.table import Table
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, catalog, drafts, lookup, tables
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import visibility
from signoff_core.services.instances.facts import TrialFacts
from signoff_core.services.instances.queries import preview
from signoff_core.services.instances.repository import BY_DEFINITION, STATES
from signoff_core.services.instances.transaction import STORED_BYTES
from signoff_core.services.jobs.kind import BatchResult, Kind, damaged_finding, finding, titled
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.repository import BACKTEST_SUBJECTS, KEPT_MS, BacktestSubject, StoredJob
from signoff_core.services.resources.repository import TABLES
from signoff_core.services.resources.tables import load
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH, ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.jobs import BacktestJob, Finding, Remark

_REQUESTS_PER_BATCH = 25
_STATUSES: tuple[Status, ...] = get_args(Status)


class _PastFacts(TrialFacts):
    """Today's directory, with the totals that an instance met, and its own tables unless others are given."""

    def __init__(self, session: Session, state: State, replaced: dict[str, Table]) -> None:
        super().__init__(session, state.header.definition_id, state.header.id)
        self._past, self._replaced = state, replaced

    def table(self, name: str, version: int) -> Table:
        used = self._past.tables.get(name)
        return self._replaced.get(name) or super().table(name, used.version if used else version)

    def total_of_others(self, name: str, by: tuple[str, ...], state: State) -> Fraction:
        held = self._past.totals.get(name)
        return Fraction(held.sum) - Fraction(held.amount) if held and held.sum is not None else Fraction(0)

    def holder_of(self, claim: Claim, state: State) -> None:
        return None


def _compiled(subject: BacktestSubject) -> Process:
    return compile_process(read_specification(subject.document), subject.frozen)[0]


def _authorise(call: Call, request: BacktestJob) -> None:
    if call.caller.holds(Permission.ADMIN) and call.session.definitions is None:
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
    proposed = {name: tables.checked(name, body).content for name, body in (request.tables or {}).items()}
    if unused := proposed.keys() - set(_compiled(candidate).tables):
        raise InvalidArgument(msg("table.not_used", table=min(unused)), field="tables")
    if len(exact.dumps(candidate := replace(candidate, tables=proposed))) > STORED_BYTES:
        raise InvalidArgument(msg("table.too_large_to_test"), field="tables")
    BACKTEST_SUBJECTS.create(session, candidate, job_id, expires=session.now + KEPT_MS)
    return BacktestJob(definition=definition.id, version=request.version)


def launch_for(call: Call, request: BacktestJob) -> str:
    """Queue a back-test on nobody's behalf, inside the caller's transaction, and return its id."""
    session, job_id = call.session, ordered_id(call.session.now)
    launch(session, StoredJob(job_id, "backtest", _prepare(call, request, job_id), session.now, session.now))
    return job_id


def _run_batch(session: Session, job: StoredJob, request: BacktestJob) -> BatchResult:
    # Running requests go last: one that ends meanwhile is missed, rather than counted twice.
    statuses = _STATUSES[::-1]
    place, _, position = (job.cursor or "0").partition("|")
    span = BY_DEFINITION.span(request.definition, statuses[int(place)])
    entries = span.after(position).positions(session, _REQUESTS_PER_BATCH)
    candidate = BACKTEST_SUBJECTS.get(session, job.id)
    if not entries or candidate is None:
        return BatchResult(str(int(place) + 1) if int(place) + 1 < len(statuses) else None)
    process = _compiled(candidate)
    newest = {
        name: Table(name, candidate.tables[name])
        if name in candidate.tables
        else load(session, name, TABLES.find(session, name).latest.version)
        for name in process.tables
    }
    findings = list(filter(None, (_examine(session, entry[-ID_LENGTH:], process, newest) for entry in entries)))
    counts = Counter(each.outcome for each in findings)
    return BatchResult(f"{place}|{entries[-1]}", len(findings), counts, [f for f in findings if f.remarks])


def _examine(session: Session, instance_id: str, candidate: Process, newest: dict[str, Table]) -> Finding | None:
    try:
        return _compare(session, instance_id, candidate, newest)
    except Damaged as damaged:
        return damaged_finding(instance_id, damaged)


def _compare(session: Session, instance_id: str, candidate: Process, newest: dict[str, Table]) -> Finding | None:
    state = STATES.get(session, instance_id)
    if state is None:
        return None
    past = backtest.Past.of(state, instances.entries(session, instance_id), instances.load_input(session, instance_id))
    own = instances.process_of(session, state)
    differences = backtest.compare(
        past, own, candidate, _PastFacts(session, state, {}), _PastFacts(session, state, newest)
    )
    remarks = [
        Remark(each.kind, each.node_id, None, each.before, each.after).saying(each.message) for each in differences
    ]
    return finding(state.header, "different" if remarks else "same", titled(remarks, candidate, own))


KIND = Kind(_authorise, _prepare, _run_batch)
