"""Telling a person by mail. What it says is read when it is sent, so a late errand never points at a closed task."""

from msgspec import Struct
from msgspec.structs import replace

from signoff_core import telemetry
from signoff_core.engine.state import State
from signoff_core.ports.messaging import DeliveryFault, Mail
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.events import backoff
from signoff_core.services.requests.slots import split_id
from signoff_core.services.requests.storage import load_state
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot

_NEW_TASK = ("To do", "This request is waiting for you:")
_WORDING = {
    "task.created": _NEW_TASK,
    "task.opened": _NEW_TASK,
    "task.reminded": ("Overdue", "Your task on this request is overdue:"),
    "task.urged": ("Urgent", "You are asked to deal with this request soon:"),
    "instance.copied": ("For your information", "This request was copied to you. You need not act on it:"),
}


class Notify(Struct, frozen=True, tag="mail", tag_field="kind"):
    event_id: str
    event_type: str
    instance_id: str
    task_id: str | None
    user_id: str
    failures: int = 0

    @property
    def identity(self) -> str:
        return f"mail|{self.event_id}|{self.user_id}"


def dispatch(session: Session, errand: Notify, due: int | None = None) -> None:
    session.dispatch(f"{errand.identity}|{errand.failures}", errand, due)


def notify(session: Session, errand: Notify) -> None:
    sent = Slot(errand.identity, "-", bool)
    if session.get(sent) or (mail := _compose(session, errand)) is None:
        return
    try:
        session.runtime.mailer.send(mail)
    except DeliveryFault as error:
        telemetry.log().warning("mail failed", instance_id=errand.instance_id, reason=str(error))
        # Left to the queue, an address that can never work would be tried for ever.
        retry = replace(errand, failures=errand.failures + 1)
        if due := backoff.retry_at(session.now, retry.failures):
            transact(session, lambda: dispatch(session, retry, due), repeatable=True)
        else:
            telemetry.log().error(
                "mail dropped", instance_id=errand.instance_id, user_id=errand.user_id, reason=str(error)
            )
            telemetry.measure("MailDropped", 1)
    else:
        transact(session, lambda: session.put(sent, True, expires=session.now + backoff.REMEMBERED_MS), repeatable=True)


def _compose(session: Session, errand: Notify) -> Mail | None:
    user = DirectoryReader(session).user(errand.user_id)
    if user is None or not user.active or not user.email:
        return None
    state = load_state(session, errand.instance_id)
    if state is None or (errand.task_id and not _is_open(state, errand.task_id, user.id)):
        return None
    (label, sentence), title = _WORDING[errand.event_type], " ".join(state.header.title.split())
    paragraphs = [f"{user.name},", sentence, title]
    if console := session.runtime.config.console_url.rstrip("/"):
        page = f"tasks/{errand.task_id}" if errand.task_id else f"requests/{errand.instance_id}"
        paragraphs.append(f"{console}/#/{page}")
    return Mail(errand.event_id, user.email, f"{label}: {title}", "\n\n".join(paragraphs) + "\n")


def _is_open(state: State, task_id: str, user_id: str) -> bool:
    task = state.tasks.get(split_id(task_id, "task")[1])
    return task is not None and task.open and task.assignee == user_id
