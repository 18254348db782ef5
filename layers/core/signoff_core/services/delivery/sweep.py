"""Finding outbox entries and effects whose delivery was lost."""

from itertools import islice

from signoff_core import telemetry
from signoff_core.model.times import MINUTE
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import Key
from signoff_core.services.auth import namespaces
from signoff_core.services.delivery import repository
from signoff_core.services.delivery.messages import message_for
from signoff_core.services.delivery.relay import Relay
from signoff_core.services.insight import rollup
from signoff_core.services.jobs import maintenance
from signoff_core.store.outbox import SHARDS, PendingEffect
from signoff_core.store.session import Session
from signoff_core.store.spans import Span

GRACE_MS = 2 * MINUTE
"""Longer than the scheduler may be late by."""
_MOST_PER_SHARD = 500
_RELAY_BATCH = 25


def sweep(runtime: Runtime, grace_ms: int = GRACE_MS, *, restarted: bool = False) -> int:
    """Send again whatever is overdue by more than the grace, oldest first, and return how many there were."""
    count = 0
    for namespace in namespaces.every(runtime):
        session = Session(runtime, namespace.id)
        maintenance.run(session, eager=restarted)
        before = session.now - grace_ms + 1
        for shard in range(SHARDS):
            # Effects first, so that those which relaying adds are not sent a second time.
            count += _resend(session, repository.overdue_effects(shard, before))
        for shard in range(SHARDS):
            count += _relay(session, repository.overdue_entries(session, shard, before, _MOST_PER_SHARD))
        rollup.run(session)
    return count


def _resend(session: Session, span: Span[PendingEffect]) -> int:
    overdue = islice(span.records(session), _MOST_PER_SHARD)
    messages = [message_for(session.namespace, effect) for effect in overdue]
    if messages:
        session.runtime.steps.send(messages)
    return len(messages)


def _relay(session: Session, keys: list[Key]) -> int:
    for start in range(0, len(keys), _RELAY_BATCH):
        batch = keys[start : start + _RELAY_BATCH]
        relay = Relay(session.runtime, batch)
        for key in batch:
            try:
                relay.dispatch(key)
            except DeliveryFault:
                # A bus that is down must not hold up the timers of later entries.
                telemetry.log().exception("relay failed", namespace=session.namespace)
        relay.finish()
    return len(keys)
