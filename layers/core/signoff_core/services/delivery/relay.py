"""Dispatching what outbox entries hold. They are deleted last, so a relay that is cut short runs again."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from signoff_core import telemetry
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import TRANSACTION_ITEMS, Contention, Key, StoreFault
from signoff_core.services.delivery import messages, repository
from signoff_core.services.instances.projections import lagging
from signoff_core.services.notifications import channels, deliveries, notifying, payloads
from signoff_core.services.notifications.chat.repository import CONNECTIONS
from signoff_core.services.notifications.repository import WEBHOOKS, Webhook, all_webhooks
from signoff_core.store.outbox import Announcement, Outbox, is_outbox_key
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChannelName

_FEW = 4
"""Up to this many rows are written one by one, which costs half as much as a transaction."""


class Relay:
    """A batch of entries, which are read together and deleted together. Each succeeds or fails alone."""

    def __init__(self, runtime: Runtime, keys: Iterable[Key]) -> None:
        by_namespace: dict[str, list[Key]] = defaultdict(list)
        for key in filter(is_outbox_key, keys):
            by_namespace[repository.namespace_of(key)].append(key)
        self._parts = [_NamespaceRelay(Session(runtime, name), own) for name, own in by_namespace.items()]
        self._waiting = {key: part for part in self._parts for key in part.keys}

    def dispatch(self, key: Key) -> None:
        if part := self._waiting.get(key):
            part.dispatch(key)
            del self._waiting[key]

    def finish(self) -> None:
        for part in self._parts:
            part.finish()


class _NamespaceRelay:
    """One namespace's entries. Who listens is read once for all of them."""

    def __init__(self, session: Session, keys: list[Key]) -> None:
        self.keys = keys
        self._session = session
        self._done: list[Key] = []
        WEBHOOKS.prefetch(session)
        CONNECTIONS.prefetch(session)
        repository.prefetch_entries(session, keys)

    def dispatch(self, key: Key) -> None:
        session = self._session
        if (outbox := repository.entry(session, key)) is None:
            return
        telemetry.measure("OutboxAge", max(0, session.runtime.clock() - outbox.at))
        if outbox.rows:
            _write_rows(session, outbox)
        session.outbox.dispatches = outbox.dispatches + session.outbox.dispatches
        _send_effects(session, outbox.at)
        for revocation in outbox.revocations:
            session.runtime.scheduler.cancel(revocation.name)
            repository.remove_pending(session, revocation.name, revocation.due)
        if outbox.announcement:
            self._announce(outbox.announcement)
        self._done.append(key)

    def finish(self) -> None:
        if self._done:
            repository.discard_entries(self._session, self._done)

    @cached_property
    def _webhooks(self) -> list[Webhook]:
        return list(all_webhooks(self._session).values())

    @cached_property
    def _channels(self) -> list[ChannelName]:
        return channels.available(self._session)

    def _announce(self, announcement: Announcement) -> None:
        session, bus = self._session, self._session.runtime.bus
        events = payloads.public_events(session.namespace, announcement) if bus or self._webhooks else []
        deliveries.fan_out(session, events, self._webhooks)
        if self._channels:
            notifying.fan_out(session, announcement, self._channels)
        _send_effects(session, session.now)
        if bus:
            bus.publish(list(map(payloads.bus_event, events)))
        telemetry.info("relayed", namespace=session.namespace, instance_id=announcement.instance_id)
        if opened := [notice.type for notice in announcement.notices].count("incident.opened"):
            telemetry.measure("Incidents", opened)


def _send_effects(session: Session, written_at: int) -> None:
    """Store and send the effects that the session has queued, with no further outbox entry."""
    effects, session.outbox.dispatches = session.outbox.dispatches, []
    if not effects:
        return
    runtime, size = session.runtime, 1 if len(effects) <= _FEW else TRANSACTION_ITEMS // 2
    for start in range(0, len(effects), size):
        repository.add_pending(session, effects[start : start + size])
    now = max(runtime.clock(), written_at)
    messages.send(session, [effect for effect in effects if effect.due <= now])
    for effect in effects:
        if effect.due > now:
            runtime.scheduler.schedule(effect.name, effect.due, messages.message_for(session.namespace, effect))


def _write_rows(session: Session, outbox: Outbox) -> None:
    """Try once, and queue effects to write the rows if that fails.

    The rows of a late entry always go by effect, which checks that their instance has not been archived meanwhile.
    """
    if session.runtime.clock() - outbox.at < lagging.LATE_MS:
        try:
            session.write_now(outbox.rows)
            return
        except (Contention, StoreFault) as error:
            telemetry.log().warning("list rows not written", namespace=session.namespace, reason=str(error))
    lagging.dispatch(session, outbox.rows)
