"""What a person is told, before any channel gives it a shape. All of its text is plain text."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from signoff_core.engine import actions, choices
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task
from signoff_core.model.actions import Action
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.people import User
from signoff_core.model.times import to_datetime
from signoff_core.process import summaries
from signoff_core.process.rules import Strategy
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.instances import visibility
from signoff_core.services.instances.ids import split_id
from signoff_core.services.instances.transaction import load_run
from signoff_core.services.notifications.repository import Subject
from signoff_core.services.notifications.wording import Language, headline, language_of, word
from signoff_core.store.session import Session

_ABOUT_A_TASK = ("task.created", "task.opened", "task.reminded", "task.urged")


@dataclass(frozen=True)
class Item:
    label: str
    sentence: str
    title: str
    facts: tuple[tuple[str, str], ...] = ()
    """The number, the requester, the step and the due time."""
    summary: tuple[tuple[str, str], ...] = ()
    remark: str = ""
    link: str = ""
    number: str = ""
    task_id: str | None = None
    decisions: tuple[Action, ...] = ()
    """What the reader can do with nothing but a comment."""
    data_seq: int = 0


@dataclass(frozen=True)
class Letter:
    id: str
    language: Language
    items: tuple[Item, ...]
    is_digest: bool = False
    has_more: bool = False

    @property
    def subject(self) -> str:
        if self.is_digest:
            return word("digest", self.language)
        item = self.items[0]
        return f"{item.label}: {item.title}" + (f" ({item.number})" if item.number else "")


def link(session: Session, page: str) -> str:
    console = session.runtime.config.console_url.rstrip("/")
    return console and f"{console}/#/{page}"


def call_by(session: Session, user: User, request_id: str = "", channel: str | None = None) -> Call:
    return Call(session, Caller(None, user, frozenset(user.permissions), None, user.id, None, channel), request_id)


def open_task(run: Run, task_id: str, user: User) -> Task | None:
    task = run.state.tasks.get(split_id(task_id, "task")[1])
    return task if task and task.open and task.assignee == user.id else None


def compose(session: Session, user: User, subject: Subject, *, even_if_closed: bool = False) -> Item | None:
    """The state is read now. Return None if the user may not see the instance, or the matter is over."""
    run = load_run(session, subject.instance_id)
    if run is None or not user.active:
        return None
    task_id = subject.task_id if subject.event_type in _ABOUT_A_TASK else None
    task = open_task(run, task_id, user) if task_id else None
    is_over = subject.event_type == "incident.opened" and not any(token.incident for token in run.state.tokens)
    if is_over or (task_id and not task and not even_if_closed):
        return None
    seen = visibility.of(call_by(session, user), run.state, takes_part=subject.event_type == "instance.copied")
    if seen is None:
        return None
    header, language = run.state.header, language_of(user)
    is_returned = task and task.kind == "resubmit" and subject.event_type == "task.created"
    summary = seen.summary(run.instance.data)
    schemas = summaries.schemas_of(run.process, summary)
    return Item(
        *headline("resubmit" if is_returned else subject.event_type, language),
        title=" ".join(header.title.split()),
        facts=_facts(run, user, subject, task),
        summary=tuple(
            (str(schemas[field].get("title", field)), _shown(value, schemas[field], language, _zone(run, user)))
            for field, value in summary.items()
        ),
        remark=subject.remark,
        link=link(session, f"tasks/{task_id}" if task_id else f"requests/{header.id}"),
        number=header.number,
        task_id=task_id,
        decisions=decisions(run, task) if task else (),
        data_seq=run.state.data_seq,
    )


def decisions(run: Run, task: Task) -> tuple[Action, ...]:
    """Return nothing for a step that needs a form, a choice of people, a fresh sign-in or a look at a change."""
    node = run.process.nodes[task.node]
    step, access = node.voting, run.process.permissions_at(node).values()
    if step is None or step.reauthenticate or step.form_name or {"write", "required"}.intersection(access):
        return ()
    if run.state.header.reviews_change:
        return ()
    if any(choices.takes(other, Strategy.APPROVER_CHOICE) for other in run.process.nodes.values()):
        return ()
    return tuple(action for action in actions.offered(run, task) if action in ("approve", "reject"))


def _facts(run: Run, user: User, subject: Subject, task: Task | None) -> tuple[tuple[str, str], ...]:
    header, node = run.state.header, run.process.nodes.get(task.node if task else subject.node_id or "")
    starter, due = run.user(header.starter), run.state.visit(task.visit).due_at if task else None
    facts = {
        "number": header.number,
        "requester": starter.name if starter else header.starter,
        "step": node.title if node and not (node.data.begins or node.data.ends) else None,
        "due": due and _time(to_datetime(due), _zone(run, user)),
    }
    return tuple((word(key, language_of(user)), value) for key, value in facts.items() if value)


def _zone(run: Run, user: User) -> ZoneInfo:
    return ZoneInfo(user.timezone) if user.timezone else run.process.zone or ZoneInfo("UTC")


def _time(moment: datetime, zone: ZoneInfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M} ({zone.key})"


def _shown(value: Json, schema: JsonObject, language: Language, zone: ZoneInfo) -> str:
    if isinstance(value, bool):
        return word("yes" if value else "no", language)
    if title := next((each.get("title") for each in schema.get("oneOf", ())), None):
        return str(title)
    if schema.get("format") == "date-time":
        with suppress(ValueError, OverflowError):
            return _time(datetime.fromisoformat(str(value).upper()), zone)
    # A whole number of four digits may be a year.
    if schema.get("type") == "integer" and isinstance(value, int) and value < 10_000:
        return str(value)
    return f"{Decimal(value):,f}" if isinstance(value, int | Decimal) else " ".join(str(value).split())
