"""Handing on outbox entries. They are deleted last, so a relay that is cut short runs again."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from signoff_core import telemetry
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import TRANSACTION_ITEMS, Key
from signoff_core.services.delivery.messages import message_for
from signoff_core.services.events import payloads, subscribers
from signoff_core.store.outbox import Announcement, Dispatch, Outbox, Revocation, is_outbox_key, pending_slot
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot

_FEW = 4
"""So many rows are written one by one, which costs half as much as a transaction."""


class Relay:
    """A batch of entries, which are read together and deleted together. Each succeeds or fails alone."""

    def __init__(self, runtime: Runtime, keys: Iterable[Key]) -> None:
        self._unread: dict[str, list[Slot[Outbox]]] = defaultdict(list)
        for namespace, slot in map(_place, filter(is_outbox_key, keys)):
            self._unread[namespace].append(slot)
        self._sessions = {namespace: Session(runtime, namespace) for namespace in self._unread}
        self._done: dict[str, dict[Key, Slot[Outbox]]] = defaultdict(dict)

    def hand_on(self, key: Key) -> None:
        if not is_outbox_key(key):
            return
        namespace, slot = _place(key)
        session = self._sessions[namespace]
        session.prefetch(self._unread.pop(namespace, ()))
        if key in self._done[namespace] or (outbox := session.get(slot)) is None:
            return
        telemetry.measure("OutboxAge", max(0, session.runtime.clock() - outbox.at))
        _hand_on(session, outbox.dispatches, outbox.at)
        for revocation in outbox.revocations:
            _revoke(session, revocation)
        if outbox.announcement:
            _announce(session, outbox.announcement)
        self._done[namespace][key] = slot

    def finish(self) -> None:
        for namespace, done in self._done.items():
            session = self._sessions[namespace]
            transact(session, partial(session.discard, done.values()), repeatable=True)


def _place(key: Key) -> tuple[str, Slot[Outbox]]:
    namespace, _, pk = key.pk.partition("|")
    return namespace, Slot(pk, key.sk, Outbox)


def _hand_on(session: Session, dispatches: list[Dispatch], written_at: int) -> None:
    def keep(page: list[Dispatch]) -> None:
        for dispatch in page:
            session.put(pending_slot(dispatch.name, dispatch.due), dispatch)

    runtime, size = session.runtime, 1 if len(dispatches) <= _FEW else TRANSACTION_ITEMS // 2
    for start in range(0, len(dispatches), size):
        transact(session, partial(keep, dispatches[start : start + size]), repeatable=True)
    now = max(runtime.clock(), written_at)
    if due := [message_for(session.namespace, dispatch) for dispatch in dispatches if dispatch.due <= now]:
        runtime.steps.send(due)
    for dispatch in dispatches:
        if dispatch.due > now:
            runtime.scheduler.schedule(dispatch.name, dispatch.due, message_for(session.namespace, dispatch))


def _revoke(session: Session, revocation: Revocation) -> None:
    session.runtime.scheduler.cancel(revocation.name)
    transact(session, lambda: session.delete(pending_slot(revocation.name, revocation.due)), repeatable=True)


def _announce(session: Session, announcement: Announcement) -> None:
    subscribers.fan_out(session, announcement)
    # These errands go straight to pending rows, however many there are, and not through another outbox entry.
    errands, session.outbox.dispatches = session.outbox.dispatches, []
    _hand_on(session, errands, session.now)
    session.runtime.bus.publish(payloads.bus_events(session.namespace, announcement))
    telemetry.log().info("relayed", namespace=session.namespace, instance_id=announcement.instance_id)
    if opened := sum(notice.type == "incident.opened" for notice in announcement.notices):
        telemetry.measure("Incidents", opened)
