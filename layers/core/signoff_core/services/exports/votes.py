"""One row for each vote: who cast it, for whom, when, by which rule and with what authority."""

from collections.abc import Iterator

from signoff_core.engine.events.movement import InstanceReturned
from signoff_core.engine.events.tasks import (
    ApprovalPending,
    SignersAdded,
    TaskApproved,
    TaskCreated,
    TaskEvent,
    TaskRecalled,
    TaskRejected,
    Voted,
    VotesKept,
)
from signoff_core.engine.history import fold
from signoff_core.engine.state import Instance, State
from signoff_core.services.exports.context import REQUEST_HEADINGS, Cells, Context
from signoff_core.services.instances.queries.timeline import shown_authority

SHEET = "Decisions"
HEADINGS = (
    *REQUEST_HEADINGS,
    *("Step", "Decision", "Person", "Person id", "For", "For id", "When (UTC)", "Rule", "Authority", "Limits"),
    *("Signed in by", "Still counts", "Comment", "Id"),
)


def rows(context: Context) -> Iterator[tuple[str, Cells]]:
    created: dict[int, TaskCreated] = {}
    votes: list[tuple[int, Cells]] = []
    waiting: dict[int, Cells] = {}
    counted: set[int] = set()
    for event, at, step, _ in context.happenings():
        if isinstance(event, TaskCreated):
            created[event.task] = event
        elif isinstance(event, Voted) and event.follows_signer:
            # Nobody acted on the task now. If its holder approved earlier, this is when that came to count.
            if isinstance(event, TaskApproved):
                waiting[event.task] |= _authority_cells(context, event)
                counted.add(event.task)
        elif isinstance(event, Voted | ApprovalPending) or (
            isinstance(event, SignersAdded) and event.position == "after"
        ):
            cells = (
                {"Step": step, "When (UTC)": at} | _cells(context, event, created) | _authority_cells(context, event)
            )
            votes.append((event.task, cells))
            if isinstance(event, Voted):
                counted.add(event.task)
            else:
                waiting[event.task] = cells
    standing = _standing_tasks(context) & counted
    for task, cells in votes:
        row = context.request_cells() | cells | {"Still counts": task in standing, "Id": context.state.header.id}
        yield SHEET, {heading: row[heading] for heading in HEADINGS}


def _standing_tasks(context: Context) -> set[int]:
    """Return the tasks whose decisions have not been undone by a recall, a return or a change to the data."""
    session, state = context.call.session, context.state
    instance = Instance(State(state.header, state.started_at), context.opened.input(session))
    visits: dict[int, int] = {}
    for entry in context.opened.entries(session):
        for event in entry.events:
            fold(instance, event, entry.at)
            if isinstance(event, TaskCreated):
                visits[event.task] = event.visit
            elif isinstance(event, TaskRecalled):
                visits.pop(event.task, None)
            elif isinstance(event, VotesKept):
                visits |= {vote.task: event.visit for vote in event.votes}
            elif isinstance(event, InstanceReturned):
                left = {visit.id for visit in instance.state.visits}
                visits = {task: visit for task, visit in visits.items() if visit in left}
    return set(visits)


def _cells(context: Context, vote: TaskEvent, created: dict[int, TaskCreated]) -> Cells:
    task = created[vote.task]
    owner = _first_holder(task, created)
    return {
        "Decision": "rejected" if isinstance(vote, TaskRejected) else "approved",
        "Person": context.name(vote.assignee),
        "Person id": vote.assignee,
        "For": context.name(owner),
        "For id": owner,
        "Rule": task.rule
        or ("added signer" if task.kind != "vote" else "transferred" if task.replaces else "named by hand"),
        "Signed in by": vote.channel or vote.sign_in,
        "Comment": vote.comment,
    }


def _authority_cells(context: Context, vote: TaskEvent) -> Cells:
    held = shown_authority(context.call, vote.authority) if isinstance(vote, TaskApproved) and vote.authority else None
    limits = (held and held.attributes) or {}
    return {
        "Authority": " and ".join(held.conditions) if held else None,
        "Limits": ", ".join(f"{name} = {value}" for name, value in limits.items()),
    }


def _first_holder(task: TaskCreated, created: dict[int, TaskCreated]) -> str | None:
    """Return the person in whose place the holder votes: one who is away, who passed the task on, or who added them."""
    first = task
    while first.replaces in created:
        first = created[first.replaces]
    owner = first.deputy_for or (first.added_by if first.kind != "vote" else None) or first.assignee
    return None if owner == task.assignee else owner
