"""A command's notices as public events."""

import hashlib

import msgspec

from signoff_core.model import exact
from signoff_core.model.times import to_datetime
from signoff_core.ports.messaging import BusEvent
from signoff_core.store.outbox import Announcement, Notice
from signoff_core.wire.events import PublicEvent


def bus_event(event: PublicEvent) -> BusEvent:
    return BusEvent(event.type, msgspec.to_builtins(event))


def public_events(namespace: str, announcement: Announcement) -> list[PublicEvent]:
    """Notices that differ only in whom they mail are one event."""
    return list({_event(namespace, announcement, notice): None for notice in announcement.notices})


def event_id(instance_id: str, notice: Notice) -> str:
    """The same however often the outbox entry is relayed."""
    identity = [instance_id, notice.seq, notice.type, notice.node_id, notice.task_id, notice.hook]
    return hashlib.sha256(exact.dumps(identity)).hexdigest()[:32]


def _event(namespace: str, announcement: Announcement, notice: Notice) -> PublicEvent:
    return PublicEvent(
        id=event_id(announcement.instance_id, notice),
        type=notice.type,
        seq=notice.seq,
        at=to_datetime(announcement.at),
        namespace_id=namespace,
        instance_id=announcement.instance_id,
        definition=announcement.definition,
        definition_id=announcement.definition_id,
        business_key=announcement.business_key,
        # The ending is a request's last event, so at every other it was still running.
        status=announcement.status if notice.type == f"instance.{announcement.status}" else "running",
        node_id=notice.node_id,
        task_id=notice.task_id,
        hook=notice.hook,
    )
