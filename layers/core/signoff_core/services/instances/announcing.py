"""Which of a command's events the outside hears of."""

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.tasks import TaskCreated, TaskEvent, TaskOpened, TaskReminded, TaskUrged
from signoff_core.engine.run import Run
from signoff_core.services.instances.ids import part_id
from signoff_core.store.outbox import Announcement, Notice


def announcement(run: Run) -> Announcement | None:
    header, notices = run.state.header, []
    for seq, event in run.entry().numbered():
        hook = getattr(event, "hook", None)
        if event.announced or hook:
            task_id = part_id(header.id, event.task) if isinstance(event, TaskEvent) else None
            notices.append(Notice(seq, event.type, event.node_id, task_id, hook, _to_notify(event)))
    if not notices:
        return None
    return Announcement(
        header.id, header.definition_id, header.definition, header.business_key, run.state.status, run.now, notices
    )


def _to_notify(event: AnyEvent) -> str | None:
    match event:
        case TaskCreated(open=True) | TaskOpened() | TaskReminded() | TaskUrged():
            return event.assignee
        case InstanceCopied():
            return event.user
    return None
