"""Adding finished requests to the stored figures, each exactly once.

A definition's ledger says how far its requests are counted, in the order in which they ended. Figures change only
together with the ledger, conditionally, so a repeated or racing roll-up adds nothing.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from msgspec import Struct

from signoff_core import telemetry
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.model.errors import Unavailable
from signoff_core.model.times import MINUTE, SECOND, sortable
from signoff_core.ports.table import Contention, Range
from signoff_core.services.definitions import lookup
from signoff_core.services.insight import tally
from signoff_core.services.insight.tally import Tallies, Tally
from signoff_core.services.requests import slots, storage
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot

LAG_MS = 30 * SECOND
"""A request that ended this long ago has been committed and has reached the index."""
BATCH_REQUESTS = 100
_BATCH_VERSIONS = 8
"""Each has an item of its own, and that many fit in a transaction whatever their size."""
_DEFINITIONS_PER_SWEEP = 4
_BATCHES_PER_SWEEP = 5


class Ledger(Struct):
    marks: dict[str, str] = {}
    """By status, the index position of the last request counted."""
    writes: dict[str, int] = {}
    """By version, how often its figures were written. It shows a reader half a transaction."""


class _Stored(Struct, frozen=True):
    writes: int
    tally: Tally


@dataclass
class Batch:
    marks: dict[str, str]
    tallies: Tallies = field(default_factory=lambda: defaultdict(Tally))
    full: bool = False


def tend(session: Session) -> None:
    """For the sweep. A read catches up by itself, so a few definitions at a time will do, and idling stays cheap."""
    published = [definition.id for definition in lookup.every(session) if definition.latest_version]
    turn = random.Random(session.now // MINUTE)
    for definition_id in turn.sample(published, min(len(published), _DEFINITIONS_PER_SWEEP)):
        try:
            catch_up(session, definition_id, _BATCHES_PER_SWEEP)
        except Unavailable:
            # Figures must not hold up the next namespace's timers.
            telemetry.log().exception("roll-up failed", namespace=session.namespace, definition_id=definition_id)


def catch_up(session: Session, definition_id: str, batches: int) -> None:
    for _ in range(batches):
        session.reset()
        if not transact(session, partial(_roll, session, definition_id), repeatable=True):
            return


def count_early(session: Session, state: State, entries: Iterable[Entry]) -> None:
    """Queue the figures of a request that is leaving the table before the roll-up has come to it."""
    header = state.header
    ledger = read_ledger(session, header.definition_id)
    position = slots.state_indexes(state)[slots.BY_DEFINITION].sk
    if position > ledger.marks.get(state.status, "") and session.get(slots.restored_slot(header.id)) is None:
        batch = Batch(ledger.marks)
        tally.count(batch.tallies, state, entries)
        _write(session, header.definition_id, ledger, batch)


def read_ledger(session: Session, definition_id: str) -> Ledger:
    return session.get(_ledger_slot(definition_id)) or Ledger()


def stored(session: Session, definition_id: str, ledger: Ledger, versions: list[str]) -> list[Tally]:
    found = [each or _Stored(0, Tally()) for each in session.get_many([_slot(definition_id, v) for v in versions])]
    if [each.writes for each in found] != [ledger.writes.get(version, 0) for version in versions]:
        raise Contention("The figures changed while they were being read")
    return [each.tally for each in found]


def gather(session: Session, definition_id: str, marks: dict[str, str], until: int | None = None) -> Batch:
    """Count the next requests after the marks, of those that ended before `until`."""
    batch, room = Batch(dict(marks)), BATCH_REQUESTS
    for status in slots.ENDED:
        below = None if until is None else sortable(until)
        span = Range(slots.of_definition(definition_id, status).pk, above=marks.get(status), below=below)
        # Another function's clock may be ahead of ours.
        is_empty = span.above is not None and below is not None and span.above >= below
        for entry in [] if is_empty else session.query_index(slots.BY_DEFINITION, span, room):
            _count(session, batch.tallies, entry.sk[-slots.ID_LENGTH :])
            batch.marks[status], room = entry.sk, room - 1
            if not room or len(batch.tallies) >= _BATCH_VERSIONS:
                batch.full = True
                return batch
    return batch


def _roll(session: Session, definition_id: str) -> bool:
    """Whether there may be more."""
    ledger = read_ledger(session, definition_id)
    batch = gather(session, definition_id, ledger.marks, session.now - LAG_MS)
    if batch.marks != ledger.marks:
        _write(session, definition_id, ledger, batch)
    return batch.full


def _count(session: Session, tallies: Tallies, instance_id: str) -> None:
    state_slot, restored_slot = slots.state_slot(instance_id), slots.restored_slot(instance_id)
    session.prefetch([state_slot, restored_slot])
    # Whatever is archived, or has been, was counted by then.
    if (state := session.get(state_slot)) and session.get(restored_slot) is None:
        tally.count(tallies, state, storage.entries(session, instance_id))
    session.forget(state_slot, restored_slot)


def _write(session: Session, definition_id: str, ledger: Ledger, batch: Batch) -> None:
    versions, writes = list(batch.tallies), dict(ledger.writes)
    for version, total in zip(versions, stored(session, definition_id, ledger, versions), strict=True):
        total.add(batch.tallies[version])
        writes[version] = writes.get(version, 0) + 1
        session.put(_slot(definition_id, version), _Stored(writes[version], total))
    session.save(_ledger_slot(definition_id), Ledger(batch.marks, writes))


def _ledger_slot(definition_id: str) -> Slot[Ledger]:
    return Slot(f"insight|{definition_id}", "-", Ledger)


def _slot(definition_id: str, version: str) -> Slot[_Stored]:
    return Slot(f"insight|{definition_id}", f"version|{version}", _Stored)
