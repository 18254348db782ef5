"""One row for each thing that an auditor asks about."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from signoff_core.engine.events import AnyEvent, lifecycle, movement, tasks
from signoff_core.services.exports.context import REQUEST_HEADINGS, Cells, Context

SHEET = "Exceptions"
HEADINGS = (*REQUEST_HEADINGS, "Kind", "Step", "Person", "Person id", "By", "By id", "When (UTC)", "Detail", "Id")
_AUTOMATIC = {
    "automatic": "The step approves by itself",
    "skip": "The step's condition for skipping held",
    "empty": "The step had nobody to ask",
}


class Found(NamedTuple):
    kind: str
    person: str | None
    detail: str


def rows(context: Context) -> Iterator[tuple[str, Cells]]:
    approved_at: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for event, at, step, _ in context.happenings():
        found = list(_in_event(context, event))
        if isinstance(event, tasks.TaskApproved):
            earlier = approved_at[event.assignee]
            if others := [title for node_id, title in earlier.items() if node_id != event.node_id]:
                found.append(Found("one person at two steps", event.assignee, f"Also approved at {', '.join(others)}"))
            earlier[event.node_id or ""] = step
        for kind, person, detail in found:
            people = (context.name(person), person, context.name(event.actor), event.actor)
            own = (kind, step, *people, at, detail, context.state.header.id)
            yield SHEET, context.request_cells() | dict(zip(HEADINGS[len(REQUEST_HEADINGS) :], own, strict=True))


def _in_event(context: Context, event: AnyEvent) -> Iterator[Found]:
    match event:
        case tasks.EligibilityOverridden():
            yield Found("override", event.user, event.reason)
        case tasks.TaskApproved() if event.assignee == context.state.header.starter:
            yield Found("self-approval", event.assignee, event.comment)
        case tasks.VoteSkipped(reason="self"):
            yield Found("self-approval", event.assignee, "The starter's vote was filled in")
        case tasks.VoteSkipped():
            yield Found("automatic approval", event.assignee, "The vote was filled in, since they had approved before")
        case movement.NodeApproved(by="timeout"):
            yield Found("timed-out approval", None, "Nobody decided in time")
        case movement.NodeApproved() if event.by in _AUTOMATIC:
            yield Found("automatic approval", None, _AUTOMATIC[event.by])
        case tasks.TaskTransferred() | tasks.TaskReassigned():
            yield Found("transfer", event.user, f"From {context.name(event.assignee)}. {event.comment}".strip())
        case lifecycle.ApprovalsVoided():
            fields = [path for path in event.previous if context.opened.seen.shows(path.partition(".")[0])]
            yield Found("voided approval", None, f"Changed: {', '.join(fields)}" if fields else "The data changed")
