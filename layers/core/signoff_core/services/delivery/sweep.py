"""Finding outbox entries and effects whose delivery was lost."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import islice

from signoff_core import telemetry
from signoff_core.model.times import MINUTE
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import namespaces, signing_keys
from signoff_core.services.delivery import messages, repository
from signoff_core.services.delivery.relay import Relay
from signoff_core.services.insight import rollup
from signoff_core.services.jobs import maintenance
from signoff_core.services.notifications import webhooks
from signoff_core.store.codec import Damaged, LaterFormat
from signoff_core.store.outbox import SHARDS, PendingEffect
from signoff_core.store.session import Session

GRACE_MS = 2 * MINUTE
"""Longer than the scheduler may be late by."""
_MOST_PER_SHARD = 500
_MOST_READ = 5000
_RELAY_BATCH = 25


def sweep(runtime: Runtime, grace_ms: int = GRACE_MS, *, restarted: bool = False) -> int:
    """Send again whatever is overdue by more than the grace, oldest first, and return how many there were."""
    count, failures = 0, []
    for namespace in namespaces.every(runtime):
        session = Session(runtime, namespace.id)
        before = session.now - grace_ms + 1
        # Pending effects go first, so that those which relaying adds are not sent a second time.
        parts: list[Callable[[], int | None]] = [
            partial(maintenance.run, session, eager=restarted, is_indexed=namespace.is_indexed),
            *(partial(part, session, shard, before) for part in (_resend, _relay) for shard in range(SHARDS)),
            partial(rollup.run, session),
            partial(signing_keys.seal_stored, session),
            partial(webhooks.seal_stored, session),
        ]
        for part in parts:
            try:
                count += part() or 0
            except Exception as error:
                telemetry.log().exception("part of the sweep failed", namespace=namespace.id)
                failures.append(error)
                session.reset()
    if failures:
        # All else is done. Failing now raises the sweep's alarm.
        raise failures[0]
    return count


def _resend(session: Session, shard: int, before: int) -> int:
    """Each receiver has its own share, so one receiver's backlog does not crowd out timers."""
    overdue: dict[str, list[PendingEffect]] = defaultdict(list)
    for effect in islice(repository.overdue_effects(session, shard, before), _MOST_READ):
        overdue[effect.receiver].append(effect)
    effects = [effect for share in overdue.values() for effect in share[:_MOST_PER_SHARD]]
    messages.send(session, effects)
    return len(effects)


def _relay(session: Session, shard: int, before: int) -> int:
    keys = repository.overdue_entries(session, shard, before, _MOST_PER_SHARD)
    for start in range(0, len(keys), _RELAY_BATCH):
        batch = keys[start : start + _RELAY_BATCH]
        relay = Relay(session.runtime, batch)
        for key in batch:
            try:
                relay.dispatch(key)
            except (DeliveryFault, LaterFormat, Damaged):
                # A bus that is down, or a record that cannot be read, must not hold up the timers of later entries.
                telemetry.log().exception("relay failed", namespace=session.namespace)
        relay.finish()
    return len(keys)
