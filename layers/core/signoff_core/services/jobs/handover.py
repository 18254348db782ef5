"""Handing over the tasks of someone who leaves, one request at a time."""

from collections import Counter

from signoff_core.engine.handover import hand_over
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.services.call import Call
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.writer import UserLeft
from signoff_core.services.jobs.launching import launch
from signoff_core.services.jobs.records import Kind, StoredJob, Stride, finding_slot, job_slot, titled
from signoff_core.services.requests import changes, impartiality, slots
from signoff_core.store.retry import transact
from signoff_core.store.session import Session, after
from signoff_core.wire.jobs import Finding, HandoverJob, Remark

# Open tasks, and then the waiting ones, which lie among the closed.
_LISTS = {"open": (slots.inbox, 1), "waiting": (slots.other_tasks, 100)}


def _prepare(call: Call, request: HandoverJob, job_id: str) -> HandoverJob:
    directory = DirectoryReader(call.session)
    if directory.user(request.user) is None:
        raise InvalidArgument(msg("directory.unknown_user", user=request.user))
    if request.successor and directory.require_active(request.successor).id == request.user:
        raise InvalidArgument(msg("job.own_successor"), field="successor")
    return request


def start_for_leaver(session: Session, left: UserLeft) -> None:
    """Deactivation starts the handover, with no successor. Someone who never had a task needs no job."""

    def start() -> None:
        user = DirectoryReader(session).user(left.user_id)
        had_tasks = any(session.query(tasks_of(left.user_id), slots.TaskRow, 1) for tasks_of, _ in _LISTS.values())
        if user and not user.active and had_tasks and session.get(job_slot(left.job_id)) is None:
            launch(session, StoredJob(left.job_id, "handover", HandoverJob(user=user.id), session.now, session.now))

    transact(session, start, repeatable=True)


def _stride(session: Session, job: StoredJob, request: HandoverJob) -> Stride:
    name, _, position = (job.cursor or "open").partition("|")
    tasks_of, count = _LISTS[name]
    span = after(tasks_of(request.user), position) if position else tasks_of(request.user)
    rows = session.query(span, slots.TaskRow, count)
    if not rows:
        return Stride("waiting" if name == "open" else None)
    row = next((row for row in rows if not row.record.outcome), None)
    if row is None:
        return Stride(f"{name}|{rows[-1].sk}")
    instance_id = row.sk[: slots.ID_LENGTH]
    finding = None if session.get(finding_slot(job.id, instance_id)) else _hand_over(session, job, request, instance_id)
    if finding is None:
        return Stride(f"{name}|{instance_id}")
    return Stride(f"{name}|{instance_id}", 1, Counter(remark.outcome for remark in finding.remarks), [finding])


def _hand_over(session: Session, job: StoredJob, request: HandoverJob, instance_id: str) -> Finding | None:
    change = changes.begin(session, instance_id)
    if change is None:
        return None
    # On their own request, whoever started the job may have the rules worked out again but may not name a successor.
    is_own = impartiality.is_own(change.state, job.user_id, job.token_owner)
    results = hand_over(change.run, request.user, None if is_own else request.successor or None, job.user_id)
    if not results:
        return None
    if is_own and request.successor:
        reason = impartiality.refusal(session, change.state).msg
        results = [each._replace(reason=reason) if each.outcome == "unresolved" else each for each in results]
    change.save(job.credential_id)
    remarks = [
        Remark(each.outcome, each.node_id, slots.part_id(instance_id, each.task), (request.user,), each.users).saying(
            each.reason
        )
        for each in results
    ]
    outcome = "unresolved" if any(remark.outcome == "unresolved" for remark in remarks) else "handed-over"
    return Finding(instance_id, change.state.header.title, outcome, titled(remarks, change.run.process))


KIND = Kind(lambda call, _: call.caller.require(Permission.ADMIN), _prepare, _stride)
