"""Dispatching what outbox entries hold. They are deleted last, so a relay that is cut short runs again."""

from collections import defaultdict
from collections.abc import Iterable

from signoff_core import telemetry
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import TRANSACTION_ITEMS, Contention, Key, StoreFault
from signoff_core.services.delivery import messages, repository
from signoff_core.services.instances.projections import lagging
from signoff_core.services.notifications import deliveries, notifying, payloads
from signoff_core.services.notifications.chat.repository import CONNECTIONS
from signoff_core.services.notifications.repository import WEBHOOKS
from signoff_core.store.outbox import Announcement, Outbox, PendingEffect, Revocation, is_outbox_key
from signoff_core.store.session import Session

_FEW = 4
"""Up to this many rows are written one by one, which costs half as much as a transaction."""


class Relay:
    """A batch of entries, which are read together and deleted together. Each succeeds or fails alone."""

    def __init__(self, runtime: Runtime, keys: Iterable[Key]) -> None:
        self._sessions: dict[str, Session] = {}
        self._done: dict[str, set[Key]] = defaultdict(set)
        for key in filter(is_outbox_key, keys):
            namespace = repository.namespace_of(key)
            if namespace not in self._sessions:
                session = self._sessions[namespace] = Session(runtime, namespace)
                # Nearly every entry announces something, and these say who listens.
                WEBHOOKS.prefetch(session)
                CONNECTIONS.prefetch(session)
            repository.prefetch_entries(self._sessions[namespace], [key])

    def dispatch(self, key: Key) -> None:
        if not is_outbox_key(key):
            return
        namespace = repository.namespace_of(key)
        session = self._sessions[namespace]
        if key in self._done[namespace] or (outbox := repository.entry(session, key)) is None:
            return
        telemetry.measure("OutboxAge", max(0, session.runtime.clock() - outbox.at))
        _dispatch(session, [*outbox.dispatches, *_write_rows(session, outbox)], outbox.at)
        for revocation in outbox.revocations:
            _revoke(session, revocation)
        if outbox.announcement:
            _announce(session, outbox.announcement)
        self._done[namespace].add(key)

    def finish(self) -> None:
        for namespace, done in self._done.items():
            repository.discard_entries(self._sessions[namespace], sorted(done))


def _dispatch(session: Session, effects: list[PendingEffect], written_at: int) -> None:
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


def _write_rows(session: Session, outbox: Outbox) -> list[PendingEffect]:
    """Try once, and return the effects that are to write the rows if that fails.

    The rows of a late entry always go by effect, which checks that their instance has not been archived meanwhile.
    """
    if not outbox.rows:
        return []
    if session.runtime.clock() - outbox.at < lagging.LATE_MS:
        try:
            session.write_now(outbox.rows)
            return []
        except (Contention, StoreFault) as error:
            telemetry.log().warning("list rows not written", namespace=session.namespace, reason=str(error))
    lagging.dispatch(session, outbox.rows)
    effects, session.outbox.dispatches = session.outbox.dispatches, []
    return effects


def _revoke(session: Session, revocation: Revocation) -> None:
    session.runtime.scheduler.cancel(revocation.name)
    repository.remove_pending(session, revocation.name, revocation.due)


def _announce(session: Session, announcement: Announcement) -> None:
    deliveries.fan_out(session, announcement)
    notifying.fan_out(session, announcement)
    # These effects go straight to pending rows, however many there are, and not through another outbox entry.
    effects, session.outbox.dispatches = session.outbox.dispatches, []
    _dispatch(session, effects, session.now)
    session.runtime.bus.publish(payloads.bus_events(session.namespace, announcement))
    telemetry.log().info("relayed", namespace=session.namespace, instance_id=announcement.instance_id)
    if opened := sum(notice.type == "incident.opened" for notice in announcement.notices):
        telemetry.measure("Incidents", opened)
