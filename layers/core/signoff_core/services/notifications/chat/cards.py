"""Posting cards to Slack and Feishu, and drawing them again when their task has changed."""

import hashlib
from collections.abc import Collection

from msgspec import Struct, structs

from signoff_core import telemetry
from signoff_core.model.people import User
from signoff_core.model.times import DAY
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.services.common import backoff
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances.ids import split_id
from signoff_core.services.instances.queries import tasks
from signoff_core.services.instances.transaction import load_run
from signoff_core.services.notifications import letters
from signoff_core.services.notifications.channel import Throttled, Unreachable
from signoff_core.services.notifications.chat import connections
from signoff_core.services.notifications.chat.feishu import Feishu
from signoff_core.services.notifications.chat.repository import ACCOUNTS, CARDS, Card
from signoff_core.services.notifications.chat.slack import Slack
from signoff_core.services.notifications.chat.workspace import Workspace
from signoff_core.services.notifications.letters import Letter
from signoff_core.services.notifications.repository import Subject
from signoff_core.services.notifications.wording import language_of, word
from signoff_core.store.outbox import Announcement
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChatService

_WORKSPACES: dict[ChatService, type[Workspace]] = {"slack": Slack, "feishu": Feishu}
CARD_KEPT_MS = 90 * DAY
_ACCOUNT_KEPT_MS = DAY


class RedrawCards(Struct, frozen=True, tag="cards", tag_field="kind"):
    service: ChatService
    task_id: str
    cause: str
    note: str = ""
    """The key of the words that say why a click decided nothing."""
    failures: int = 0
    pauses: int = 0


def workspace(session: Session, service: ChatService) -> Workspace | None:
    settings = connections.settings_of(session, service)
    return _WORKSPACES[service](session, settings) if settings else None


class CardChannel:
    def __init__(self, service: ChatService) -> None:
        self._service = service

    def is_on(self, session: Session) -> bool:
        return self._service in connections.connected(session)

    def send(self, session: Session, user: User, letter: Letter) -> None:
        service, chat = self._service, workspace(session, self._service)
        if chat is None:
            raise Unreachable(f"{service} is no longer connected")
        account = _account(session, service, chat, user.email or "")
        reference, item = chat.post(account, letter), letter.items[0]
        if item.task_id and not letter.is_digest:
            instance_id = split_id(item.task_id, "task")[0]
            card = Card(user.id, account, reference, Subject("task.created", instance_id, item.task_id))
            _keep(session, service, item.task_id, card)
            # The task may have closed while the card was on its way, and then nobody knew of the card.
            session.reset()
            run = load_run(session, instance_id)
            if run is None or letters.open_task(run, item.task_id, user) is None:
                repeatable(dispatch)(session, RedrawCards(service, item.task_id, reference))


def _account(session: Session, service: ChatService, chat: Workspace, email: str) -> str:
    key = (service, connections.connected(session)[service].connected_at, hashlib.sha256(email.encode()).hexdigest())
    if known := ACCOUNTS.get(session, *key):
        return known
    account = chat.account_of(email)
    if account is None:
        raise Unreachable(f"{service} has no account with this person's email address")
    _remember(session, key, account)
    return account


@repeatable
def _remember(session: Session, key: tuple[object, ...], account: str) -> None:
    ACCOUNTS.put(session, account, *key, expires=session.now + _ACCOUNT_KEPT_MS)


@repeatable
def _keep(session: Session, service: ChatService, task_id: str, card: Card) -> None:
    CARDS.put(session, card, service, task_id, card.reference, expires=session.now + CARD_KEPT_MS)


def redraw_closed(session: Session, announcement: Announcement, available: Collection[str]) -> None:
    for notice in announcement.notices:
        for service in _WORKSPACES if notice.closes_task and notice.task_id else ():
            if service in available:
                dispatch(session, RedrawCards(service, notice.task_id or "", str(notice.seq)))


def dispatch(session: Session, effect: RedrawCards, due: int | None = None) -> None:
    identity = f"cards|{effect.service}|{effect.task_id}|{effect.cause}|{effect.failures + effect.pauses}"
    session.dispatch(identity, effect, due, receiver=effect.service)


def redraw(session: Session, effect: RedrawCards) -> None:
    chat = workspace(session, effect.service)
    try:
        for card in list(CARDS.span(effect.service, effect.task_id).records(session)) if chat else ():
            if chat and (drawn := _drawn(session, card, effect)):
                chat.update(card.reference, *drawn)
    except Throttled as pause:
        repeatable(dispatch)(session, structs.replace(effect, pauses=effect.pauses + 1), pause.until)
    except DeliveryFault as error:
        telemetry.log().warning(f"{effect.service} card not updated", task_id=effect.task_id, reason=str(error))
        if due := backoff.retry_at(session.now, effect.failures + 1):
            repeatable(dispatch)(session, structs.replace(effect, failures=effect.failures + 1), due)


def _drawn(session: Session, card: Card, effect: RedrawCards) -> tuple[Letter, str] | None:
    """Someone who has left, or whose request is archived, keeps a card that says only that it is closed."""
    user = DirectoryReader(session).user(card.user_id)
    if user is None:
        return None
    language, still_open = language_of(user), letters.compose(session, user, card.subject)
    item = still_open or letters.compose(session, user, card.subject, even_if_closed=True)
    row = None if still_open else tasks.closed_row(session, user.id, *split_id(effect.task_id, "task"))
    is_own_vote = row and row.closed_by == user.id and row.outcome in ("approved", "rejected")
    notes = [effect.note] if effect.note else []
    if row and is_own_vote:
        notes.insert(0, row.outcome or "")
    elif not still_open and not notes:
        notes = ["closed"]
    note = " ".join(word(key, language) for key in notes)
    return Letter(effect.cause, language, (item or letters.Item("Signoff", note, "Signoff"),)), note
