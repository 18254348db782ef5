"""Which of a command's events the outside hears of."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import (
    ApprovalsVoided,
    CommentAdded,
    Ending,
    InstanceCancelled,
    InstanceCopied,
)
from signoff_core.engine.events.movement import InstanceReturned
from signoff_core.engine.events.tasks import (
    TaskClosed,
    TaskCreated,
    TaskEvent,
    TaskOpened,
    TaskRejected,
    TaskReminded,
    TaskReturned,
    TaskSuspended,
    TaskUrged,
)
from signoff_core.engine.events.waits import IncidentOpened
from signoff_core.engine.history import Entry
from signoff_core.engine.run import Run
from signoff_core.services.instances.ids import part_id
from signoff_core.store.outbox import Announcement, Notice

_MENTION = re.compile(r"(?<![A-Za-z0-9.])@([A-Za-z0-9_.+@-]{1,128}|\w{1,128})")
_MOST_MENTIONS = 20
_REMARK_CHARACTERS = 1000


def announcement(run: Run, entry: Entry) -> Announcement | None:
    header, notices = run.state.header, []
    for seq, event in entry.numbered():
        hook = getattr(event, "hook", None)
        if event.announced or hook:
            task_id = part_id(header.id, event.task) if isinstance(event, TaskEvent) else None
            notice = Notice(seq, event.type, event.node_id, task_id, hook)
            notices.append(_addressed(notice, event, run))
    if not notices:
        return None
    return Announcement(
        header.id, header.definition_id, header.definition, header.business_key, run.state.status, run.now, notices
    )


def _addressed(notice: Notice, event: AnyEvent, run: Run) -> Notice:
    """Return the notice with the people who are to hear of it."""
    header = run.state.header
    match event:
        case TaskCreated(kind="resubmit"):
            return replace(notice, notify=event.assignee, remark=_reason(run))
        case TaskCreated(open=True) | TaskOpened() | TaskReminded():
            return replace(notice, notify=event.assignee)
        case TaskUrged():
            return replace(notice, notify=event.assignee, remark=event.comment[:_REMARK_CHARACTERS])
        case TaskClosed() | TaskSuspended():
            return replace(notice, closes_task=True)
        case InstanceCopied():
            return replace(notice, notify=event.user)
        case IncidentOpened():
            return replace(notice, notify=header.starter)
        case CommentAdded():
            named = dict.fromkeys(name.rstrip(".-") for name in _MENTION.findall(event.comment))
            others = tuple(name for name in named if name and event.actor not in (name, name.lower()))[:_MOST_MENTIONS]
            return replace(notice, mentions=others, remark=event.comment[:_REMARK_CHARACTERS] if others else "")
        case Ending() | ApprovalsVoided() | InstanceReturned(cause="return" | "reject" | "edge"):
            # A parent speaks for its sub-process, and the task to resubmit for the return that made it.
            is_told = header.lineage or any(getattr(each, "kind", None) == "resubmit" for each in run.events)
            if not is_told and not (isinstance(event, InstanceCancelled) and event.actor == header.starter):
                return replace(notice, notify=header.starter, remark=_reason(run))
    return notice


def _reason(run: Run) -> str:
    return reason_in(run.events) or run.child_reason


def reason_in(events: Iterable[AnyEvent]) -> str:
    """Return what the person who rejected, returned or cancelled in one command wrote."""
    for event in events:
        if isinstance(event, TaskRejected | TaskReturned) and event.comment:
            return event.comment[:_REMARK_CHARACTERS]
        if isinstance(event, InstanceCancelled):
            return event.reason[:_REMARK_CHARACTERS]
    return ""
