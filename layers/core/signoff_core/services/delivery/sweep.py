"""Finding outbox entries and errands whose delivery was lost."""

from itertools import islice

from signoff_core import telemetry
from signoff_core.model.times import MINUTE, sortable
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import Key, Range
from signoff_core.services import namespaces
from signoff_core.services.delivery.messages import message_for
from signoff_core.services.delivery.relay import Relay
from signoff_core.services.insight import rollup
from signoff_core.services.jobs import chores
from signoff_core.store.outbox import OUTBOX_PREFIX, SHARDS, Dispatch, Outbox
from signoff_core.store.session import Session

GRACE_MS = 2 * MINUTE
"""Longer than the scheduler may be late by."""
_MOST_PER_SHARD = 500
_RELAY_BATCH = 25


def sweep(runtime: Runtime, grace_ms: int = GRACE_MS, *, restarted: bool = False) -> int:
    """Drive again what has been due for longer than the grace, oldest first, and say how many there were."""
    count = 0
    for namespace in namespaces.every(runtime):
        session = Session(runtime, namespace.id)
        chores.tend(session, eager=restarted)
        limit = sortable(session.now - grace_ms + 1)
        for shard in range(SHARDS):
            # Errands first, so that those which relaying adds are not sent a second time.
            count += _resend(session, Range(f"pending|{shard}", below=limit))
        for shard in range(SHARDS):
            count += _relay(session, Range(f"outbox|{shard}", below=OUTBOX_PREFIX + limit))
        rollup.tend(session)
    return count


def _resend(session: Session, span: Range) -> int:
    overdue = islice(session.walk(span, Dispatch), _MOST_PER_SHARD)
    messages = [message_for(session.namespace, row.record) for row in overdue]
    if messages:
        session.runtime.steps.send(messages)
    return len(messages)


def _relay(session: Session, span: Range) -> int:
    keys = [
        Key(f"{session.namespace}|{span.pk}", row.sk) for row in islice(session.walk(span, Outbox), _MOST_PER_SHARD)
    ]
    for start in range(0, len(keys), _RELAY_BATCH):
        batch = keys[start : start + _RELAY_BATCH]
        relay = Relay(session.runtime, batch)
        for key in batch:
            try:
                relay.hand_on(key)
            except DeliveryFault:
                # A bus that is down must not hold up the timers of later entries.
                telemetry.log().exception("relay failed", namespace=session.namespace)
        relay.finish()
    return len(keys)
