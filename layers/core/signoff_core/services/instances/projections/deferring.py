"""Writing the deferrable projections: what fits in the command's transaction and may not lag, and the rest later."""

from collections.abc import Iterable

from msgspec import Struct

from signoff_core.engine.history import Entry
from signoff_core.engine.run import Run
from signoff_core.ports.table import TRANSACTION_ITEMS, Key
from signoff_core.services.common.runner import repeatable
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.projections import DEFERRABLE, base
from signoff_core.services.instances.projections.base import Deferrable, ProjectedRow, Rows
from signoff_core.services.instances.repository import STATES
from signoff_core.store.session import Session

_KEPT_FREE = 4
"""Room for the receipt, the outbox entry and whatever else the command adds."""
_ROWS_PER_PAGE = TRANSACTION_ITEMS - 1
_KEPT = tuple(prefix for kind in DEFERRABLE for prefix in kind.keeps)


class Reconcile(
    Struct, frozen=True, tag="reconcile", tag_field="kind", rename={"permanent": "lasting", "keys": "mirrored"}
):
    """The rows that did not fit in a command's transaction."""

    instance_id: str
    permanent: list[ProjectedRow]
    keys: list[Key]


def write(session: Session, run: Run, entry: Entry, projections: Iterable[Deferrable]) -> None:
    current: Rows = {}
    keys: list[Key] = []
    permanent: list[ProjectedRow] = []
    for projection in projections:
        changes = projection.changes(run, entry)
        current |= changes.current
        keys += changes.keys
        lagging = 1 if changes.permanent and session.runtime.defers_rows and projection.may_lag(run) else 0
        session.outbox.rows += changes.permanent[:lagging]
        permanent += changes.permanent[lagging:]
    # A stale row does more harm than a missing one, so deletions go first.
    keys.sort(key=current.__contains__)
    room = TRANSACTION_ITEMS - _KEPT_FREE - session.queued
    permanent_now = max(min(len(permanent), room // 2), room - len(keys))
    keys_now = room - min(permanent_now, len(permanent))
    _queue(session, permanent[:permanent_now], keys[:keys_now], current)
    if permanent[permanent_now:] or keys[keys_now:]:
        effect = Reconcile(run.state.header.id, permanent[permanent_now:], keys[keys_now:])
        session.dispatch(f"reconcile|{effect.instance_id}|{entry.seq}", effect)


def reconcile(session: Session, effect: Reconcile) -> None:
    for start in range(0, len(effect.keys), _ROWS_PER_PAGE):
        _write_page(session, effect.instance_id, [], effect.keys[start : start + _ROWS_PER_PAGE])
    for start in range(0, len(effect.permanent), _ROWS_PER_PAGE):
        _write_page(session, effect.instance_id, effect.permanent[start : start + _ROWS_PER_PAGE], [])


@repeatable
def _write_page(session: Session, instance_id: str, permanent: list[ProjectedRow], keys: list[Key]) -> None:
    """Rows are worked out from the current state and written under its guard, so a late run writes nothing stale."""
    instance = instances.load(session, instance_id)
    if instance is None:
        # The instance has been archived, with permanent rows that were worked out from its history.
        _queue(session, [], keys, {})
        return
    process = instances.process_of(session, instance.state)
    current = {row.key: row for kind in DEFERRABLE for row in kind.rows(instance, process)} if keys else {}
    _queue(session, permanent, keys, current)
    STATES.guard(session, instance_id)


def _queue(session: Session, permanent: list[ProjectedRow], keys: list[Key], current: Rows) -> None:
    for key in keys:
        if key in current:
            current[key].put(session)
        elif not key.pk.startswith(_KEPT):
            base.delete(session, key)
    for row in permanent:
        row.put(session)
