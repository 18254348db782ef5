"""Handing over the tasks of someone who leaves, one request at a time."""

from collections import Counter
from itertools import islice

from signoff_core.engine.handover import hand_over
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.writer import UserLeft
from signoff_core.services.instances import impartiality
from signoff_core.services.instances.ids import part_id
from signoff_core.services.instances.repository import INBOX, OTHER_TASKS
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.jobs import kind
from signoff_core.services.jobs.kind import BatchResult, Kind, passing_over, require_administrator, titled
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.repository import FINDINGS, JOBS, StoredJob
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.wire.jobs import Finding, HandoverJob, Remark

# Open tasks, and then the waiting ones, which lie among the closed.
_LISTS = {"open": (INBOX, 1), "waiting": (OTHER_TASKS, 100)}


def _prepare(call: Call, request: HandoverJob, job_id: str) -> HandoverJob:
    directory = DirectoryReader(call.session)
    if directory.user(request.user) is None:
        raise InvalidArgument(msg("directory.unknown_user", user=request.user))
    if request.successor and directory.require_active(request.successor).id == request.user:
        raise InvalidArgument(msg("job.own_successor"), field="successor")
    return request


@repeatable
def start_for_leaver(session: Session, left: UserLeft) -> None:
    """Deactivation starts the handover, with no successor. Someone who never had a task needs no job."""
    user = DirectoryReader(session).user(left.user_id)
    had_tasks = any(tasks.span(left.user_id).positions(session, 1) for tasks, _ in _LISTS.values())
    if user and not user.active and had_tasks and JOBS.get(session, left.job_id) is None:
        launch(session, StoredJob(left.job_id, "handover", HandoverJob(user=user.id), session.now, session.now))
        audit.record_automatic(session, "job", "start", f"job/{left.job_id}", kind="handover", user=user.id)


def _run_batch(session: Session, job: StoredJob, request: HandoverJob) -> BatchResult:
    name, _, position = (job.cursor or "open").partition("|")
    tasks, count = _LISTS[name]
    rows = list(islice(tasks.span(request.user).after(position).skipping_damaged().rows(session, count), count))
    if not rows:
        return BatchResult("waiting" if name == "open" else None)
    row = next((row for row in rows if not row.record.outcome), None)
    if row is None:
        return BatchResult(f"{name}|{rows[-1].position}")
    instance_id = row.position[:ID_LENGTH]
    try:
        finding = None if FINDINGS.get(session, job.id, instance_id) else _hand_over(session, job, request, instance_id)
    except Damaged as damaged:
        return passing_over(instance_id, f"{name}|{instance_id}", damaged)
    if finding is None:
        return BatchResult(f"{name}|{instance_id}")
    return BatchResult(f"{name}|{instance_id}", 1, Counter(remark.outcome for remark in finding.remarks), [finding])


def _hand_over(session: Session, job: StoredJob, request: HandoverJob, instance_id: str) -> Finding | None:
    transaction = InstanceTransaction.load_if_exists(session, instance_id)
    if transaction is None:
        return None
    # On their own request, whoever started the job may have the rules worked out again but may not name a successor.
    is_own = impartiality.is_own(transaction.state, job.user_id, job.token_owner)
    results = hand_over(transaction.run, request.user, None if is_own else request.successor or None, job.user_id)
    if not results:
        return None
    if is_own and request.successor:
        reason = impartiality.refusal(session, transaction.state).msg
        results = [each._replace(reason=reason) if each.outcome == "unresolved" else each for each in results]
    transaction.save(job.credential_id)
    remarks = [
        Remark(each.outcome, each.node_id, part_id(instance_id, each.task), (request.user,), each.users).saying(
            each.reason
        )
        for each in results
    ]
    outcome = "unresolved" if any(remark.outcome == "unresolved" for remark in remarks) else "handed-over"
    return kind.finding(transaction.state.header, outcome, titled(remarks, transaction.run.process))


KIND = Kind(require_administrator, _prepare, _run_batch)
