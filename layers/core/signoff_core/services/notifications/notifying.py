"""Telling a person of an event. The state is read at sending, so a late message never points at a closed task."""

from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from signoff_core import telemetry
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.services.common import backoff
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances.ids import split_id
from signoff_core.services.instances.repository import STATES
from signoff_core.services.notifications.channel import Channel, Notification
from signoff_core.services.notifications.mail import MailChannel
from signoff_core.services.notifications.payloads import event_id
from signoff_core.services.notifications.repository import SENT
from signoff_core.store.outbox import Announcement
from signoff_core.store.session import Session

CHANNELS: dict[str, Channel] = {"mail": MailChannel()}


class Notify(Struct, frozen=True, tag="mail", tag_field="kind"):
    event_id: str
    event_type: str
    instance_id: str
    task_id: str | None
    user_id: str
    failures: int = 0
    channel: str = "mail"


def fan_out(session: Session, announcement: Announcement) -> None:
    """Dispatch an effect for each person to be told, on each channel that reaches them."""
    channels = {name: channel for name, channel in CHANNELS.items() if channel.is_on(session)}
    notices = [notice for notice in announcement.notices if notice.notify and channels]
    people = DirectoryReader(session).users([notice.notify or "" for notice in notices])
    for notice, (name, channel) in product(notices, channels.items()):
        if (user := people.get(notice.notify or "")) and channel.reaches(user):
            cause = event_id(announcement.instance_id, notice)
            _dispatch(session, Notify(cause, notice.type, announcement.instance_id, notice.task_id, user.id, 0, name))


def notify(session: Session, effect: Notify) -> None:
    if SENT.get(session, effect.channel, effect.event_id, effect.user_id) or not (current := _current(session, effect)):
        return
    try:
        CHANNELS[effect.channel].send(session, current)
    except DeliveryFault as error:
        telemetry.log().warning(f"{effect.channel} failed", instance_id=effect.instance_id, reason=str(error))
        # Left to the queue, an address that can never work would be tried for ever.
        retry = replace(effect, failures=effect.failures + 1)
        if due := backoff.retry_at(session.now, retry.failures):
            repeatable(_dispatch)(session, retry, due)
        else:
            details = {"instance_id": effect.instance_id, "user_id": effect.user_id, "reason": str(error)}
            telemetry.log().error(f"{effect.channel} dropped", extra=details)
            telemetry.measure("MailDropped", 1)
    else:
        _mark_sent(session, effect)


def _dispatch(session: Session, effect: Notify, due: int | None = None) -> None:
    session.dispatch(
        f"{effect.channel}|{effect.event_id}|{effect.user_id}|{effect.failures}", effect, due, receiver=effect.channel
    )


@repeatable
def _mark_sent(session: Session, effect: Notify) -> None:
    SENT.put(
        session, True, effect.channel, effect.event_id, effect.user_id, expires=session.now + backoff.REMEMBERED_MS
    )


def _current(session: Session, effect: Notify) -> Notification | None:
    """Return None if the person can no longer be reached, or if their task has closed."""
    user, state = DirectoryReader(session).user(effect.user_id), STATES.get(session, effect.instance_id)
    if user is None or not user.active or not CHANNELS[effect.channel].reaches(user) or state is None:
        return None
    if effect.task_id:
        task = state.tasks.get(split_id(effect.task_id, "task")[1])
        if task is None or not task.open or task.assignee != user.id:
            return None
    return Notification(effect.event_id, effect.event_type, user, state, effect.task_id)
