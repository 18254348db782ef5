"""Telling people of events, at once or in a daily digest, with a log of each message."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from signoff_core import telemetry
from signoff_core.model.messages import verbatim
from signoff_core.model.people import User
from signoff_core.model.times import DAY, sortable, to_datetime, to_ms
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.services.common import backoff
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import grants, lookup
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.notifications import channels, letters, sender
from signoff_core.services.notifications.channel import Throttled, Unreachable
from signoff_core.services.notifications.chat import cards
from signoff_core.services.notifications.letters import Item, Letter
from signoff_core.services.notifications.payloads import event_id
from signoff_core.services.notifications.repository import MESSAGES, PREFERENCES, SENT, Attempt, StoredMessage, Subject
from signoff_core.services.notifications.wording import headline, language_of
from signoff_core.store.outbox import Announcement, Notice
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChannelName, MessageState

_DIGEST_HOUR = 8
_DIGEST_ITEMS = 40
"""A Slack message holds 50 blocks."""
_MESSAGES_PER_COMMIT = 50
_ATTEMPTS_KEPT = 10


class Notify(Struct, frozen=True, tag="mail", tag_field="kind"):
    event_id: str
    event_type: str
    instance_id: str
    task_id: str | None
    user_id: str
    failures: int = 0
    channel: ChannelName = "mail"
    at: int = 0
    node_id: str | None = None
    remark: str = ""
    pauses: int = 0


class SendDigest(Struct, frozen=True, tag="digest", tag_field="kind"):
    event_id: str
    user_id: str
    channel: ChannelName
    failures: int = 0
    pauses: int = 0


def fan_out(session: Session, announcement: Announcement, available: Sequence[ChannelName]) -> None:
    """Dispatch an effect for each person to be told, on each channel that they use."""
    cards.redraw_closed(session, announcement, available)
    told = [(notice, user_id) for notice in announcement.notices for user_id in _people(session, announcement, notice)]
    users = DirectoryReader(session).users([user_id for _, user_id in told])
    users = {user_id: user for user_id, user in users.items() if user.email}
    PREFERENCES.get_many(session, users)
    for notice, user in ((notice, users[user_id]) for notice, user_id in told if user_id in users):
        cause = event_id(announcement.instance_id, notice)
        effect = Notify(cause, notice.type, announcement.instance_id, notice.task_id, user.id)
        effect = replace(effect, at=announcement.at, node_id=notice.node_id, remark=notice.remark)
        for name in channels.preferences_of(session, user.id).channels:
            if name in available and (name != "teams" or notice.type.startswith("task.")):
                dispatch(session, replace(effect, channel=name))


def _people(session: Session, announcement: Announcement, notice: Notice) -> Sequence[str]:
    if notice.type == "incident.opened" and (definition := lookup.by_id(session, announcement.definition_id)):
        # With no manager to tell, the starter has to find someone who can clear it.
        return grants.managers(session, definition) or ([notice.notify] if notice.notify else [])
    if notice.notify:
        return [notice.notify]
    known = DirectoryReader(session).users(notice.mentions)
    return list(dict.fromkeys(name if name in known else name.lower() for name in notice.mentions))


def dispatch(session: Session, effect: Notify | SendDigest, due: int | None = None) -> None:
    identity = f"{effect.channel}|{effect.event_id}|{effect.user_id}|{effect.failures + effect.pauses}"
    session.dispatch(identity, effect, due, receiver=effect.channel)


def notify(session: Session, effect: Notify) -> None:
    user, message_id = DirectoryReader(session).user(effect.user_id), _message_id(effect)
    subject = Subject(effect.event_type, effect.instance_id, effect.task_id, effect.node_id, effect.remark)
    message = MESSAGES.get(session, effect.user_id, message_id)
    message = message or StoredMessage(message_id, effect.at or session.now, effect.channel, subject)
    was_sent = not effect.at and SENT.get(session, effect.channel, effect.event_id, effect.user_id)
    if user is None or message.state != "pending" or was_sent:
        return
    item = _test_item(user) if effect.event_type == "test" else letters.compose(session, user, subject)
    if item is None or not user.email:
        # Someone who is mentioned in a request that they may not see must not learn of it from their log.
        if effect.event_type != "comment.added":
            _log(session, user.id, [replace(message, state="skipped", next_attempt_at=None)])
    elif channels.preferences_of(session, user.id).digest and effect.event_type != "test":
        due = _next_digest(user, session.now)
        digest = SendDigest(f"digest-{due}", user.id, effect.channel)
        _log(session, user.id, [replace(message, state="held", next_attempt_at=due)], digest, due)
    else:
        _send(session, user, effect, Letter(effect.event_id, language_of(user), (item,)), [message])


def send_digest(session: Session, effect: SendDigest) -> None:
    user, since = DirectoryReader(session).user(effect.user_id), session.now - 7 * DAY
    if user is None:
        return
    recent = takewhile(lambda each: each.at > since, MESSAGES.span(user.id).skipping_damaged().records(session))
    held = [each for each in recent if each.state == "held" and each.channel == effect.channel][::-1]
    is_wanted = user.email and effect.channel in channels.preferences_of(session, user.id).channels
    items: list[Item] = []
    over, current = [], []
    for message in held:
        # One more than fits is enough to know that there is more.
        if len(items) > _DIGEST_ITEMS:
            current.append(message)
        elif is_wanted and (item := letters.compose(session, user, message.subject)):
            items.append(item)
            current.append(message)
        else:
            over.append(replace(message, state="skipped", next_attempt_at=None))
    _log(session, user.id, over)
    if items:
        letter = Letter(
            effect.event_id, language_of(user), tuple(items[:_DIGEST_ITEMS]), True, bool(items[_DIGEST_ITEMS:])
        )
        _send(session, user, effect, letter, current)


def _send(
    session: Session, user: User, effect: Notify | SendDigest, letter: Letter, messages: Sequence[StoredMessage]
) -> None:
    state: MessageState = "sent"
    retry, due, reason = None, None, None
    try:
        channels.CHANNELS[effect.channel].send(session, user, letter)
    except Throttled as pause:
        retry, due, reason = replace(effect, pauses=effect.pauses + 1), pause.until, str(pause)
    except DeliveryFault as error:
        retry, reason = replace(effect, failures=effect.failures + 1), str(error)
        telemetry.log().warning(f"{effect.channel} failed", user_id=user.id, reason=reason)
        # Left to the queue, an address that can never work would be tried for ever.
        due = None if isinstance(error, Unreachable) else backoff.retry_at(session.now, retry.failures)
        if due is None:
            state, retry = "failed", None
            if not isinstance(error, Unreachable):
                telemetry.log().error(f"{effect.channel} dropped", extra={"user_id": user.id, "reason": reason})
                telemetry.measure("MailDropped", 1)
    attempt = Attempt.of(session.now, sender.Answer(None, verbatim(reason[:500]) if reason else None))
    logged = [
        replace(
            each,
            state=each.state if retry else state,
            attempts=(*each.attempts, attempt)[-_ATTEMPTS_KEPT:],
            next_attempt_at=due,
        )
        for each in messages
    ]
    _log(session, user.id, logged, retry, due)


def _log(
    session: Session,
    user_id: str,
    messages: Sequence[StoredMessage],
    following: Notify | SendDigest | None = None,
    due: int | None = None,
) -> None:
    for start in range(0, len(messages), _MESSAGES_PER_COMMIT):
        session.reset()
        _commit(session, user_id, messages[start : start + _MESSAGES_PER_COMMIT], None if start else following, due)


@repeatable
def _commit(
    session: Session,
    user_id: str,
    messages: Sequence[StoredMessage],
    following: Notify | SendDigest | None,
    due: int | None,
) -> None:
    for message in messages:
        MESSAGES.put(session, message, user_id, message.id, expires=session.now + backoff.REMEMBERED_MS)
    if following:
        dispatch(session, following, due)


def _message_id(effect: Notify) -> str:
    return f"{sortable(effect.at)}{effect.event_id}-{effect.channel}"


def _test_item(user: User) -> Item:
    return Item(*headline("test", language_of(user)), title="Signoff")


def _next_digest(user: User, now: int) -> int:
    local = to_datetime(now).astimezone(ZoneInfo(user.timezone or "UTC"))
    today = local.replace(hour=_DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return to_ms(today if today > local else today + timedelta(days=1))
