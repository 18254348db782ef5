"""Adding finished instances to the stored figures, each exactly once.

A definition's ledger says how far its instances are counted, in the order in which they ended. Figures change only
together with the ledger, conditionally, so a repeated or racing roll-up adds nothing.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from signoff_core import telemetry
from signoff_core.engine import tally
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.engine.tally import Tallies, Tally
from signoff_core.model.errors import Unavailable
from signoff_core.model.times import MINUTE, SECOND, sortable
from signoff_core.ports.table import Contention
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import lookup
from signoff_core.services.insight.repository import FIGURES, LEDGERS, Figures, Ledger
from signoff_core.services.instances.repository import (
    BY_DEFINITION,
    ENDED,
    HISTORY,
    RESTORED_UNTIL,
    STATES,
    position_in_definition,
)
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session

LAG_MS = 30 * SECOND
"""An instance that ended this long ago has been committed and has reached the index."""
BATCH_REQUESTS = 100
_BATCH_VERSIONS = 8
"""Each has an item of its own, and that many fit in a transaction whatever their size."""
_DEFINITIONS_PER_SWEEP = 4
_BATCHES_PER_SWEEP = 5


@dataclass
class Batch:
    marks: dict[str, str]
    tallies: Tallies = field(default_factory=lambda: defaultdict(Tally))
    full: bool = False


def run(session: Session) -> None:
    """Roll up a few definitions, for the sweep. A read catches up by itself, so that is enough and stays cheap."""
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
        if not _roll(session, definition_id):
            return


def count_early(session: Session, state: State, entries: Iterable[Entry]) -> None:
    """Queue the figures of an instance that is leaving the table before the roll-up has come to it."""
    header = state.header
    ledger = read_ledger(session, header.definition_id)
    position = position_in_definition(state)
    if position > ledger.marks.get(state.status, "") and RESTORED_UNTIL.get(session, header.id) is None:
        batch = Batch(ledger.marks)
        _add(batch.tallies, state, entries, ledger)
        _write(session, header.definition_id, ledger, batch)


def read_ledger(session: Session, definition_id: str) -> Ledger:
    return LEDGERS.get(session, definition_id) or Ledger()


def stored(session: Session, definition_id: str, ledger: Ledger, versions: list[str]) -> list[Tally]:
    FIGURES.get_many(session, versions, definition_id)
    found = [FIGURES.get(session, definition_id, version) or Figures(0, Tally()) for version in versions]
    if [each.writes for each in found] != [ledger.writes.get(version, 0) for version in versions]:
        raise Contention("The figures changed while they were being read")
    return [each.tally for each in found]


def gather(
    session: Session, definition_id: str, ledger: Ledger, marks: dict[str, str], until: int | None = None
) -> Batch:
    """Count the next instances after the marks, of those that ended before `until`."""
    batch, room = Batch(dict(marks)), BATCH_REQUESTS
    for status in ENDED:
        below = None if until is None else sortable(until)
        span = BY_DEFINITION.span(definition_id, status).ascending().above(marks.get(status)).below(below)
        # Another function's clock may be ahead of ours.
        is_empty = below is not None and marks.get(status, "") >= below
        for position in [] if is_empty else span.positions(session, room):
            _count(session, batch.tallies, position[-ID_LENGTH:], ledger)
            batch.marks[status], room = position, room - 1
            if not room or len(batch.tallies) >= _BATCH_VERSIONS:
                batch.full = True
                return batch
    return batch


@repeatable
def _roll(session: Session, definition_id: str) -> bool:
    """Count one batch, and return whether there may be more."""
    ledger = read_ledger(session, definition_id)
    batch = gather(session, definition_id, ledger, ledger.marks, session.now - LAG_MS)
    if batch.marks != ledger.marks:
        _write(session, definition_id, ledger, batch)
    return batch.full


def _count(session: Session, tallies: Tallies, instance_id: str, ledger: Ledger) -> None:
    RESTORED_UNTIL.prefetch(session, instance_id)
    # Whatever is archived, or has been, was counted by then.
    with suppress(Damaged):
        if (state := STATES.get(session, instance_id)) and RESTORED_UNTIL.get(session, instance_id) is None:
            _add(tallies, state, HISTORY.span(instance_id).records(session), ledger)
    STATES.forget(session, instance_id)


def _add(tallies: Tallies, state: State, entries: Iterable[Entry], ledger: Ledger) -> None:
    own: Tallies = defaultdict(Tally)
    tally.count(own, state, entries)
    for version, figures in own.items():
        if _is_early(state, ledger):
            figures.drop_spread()
        tallies[version].add(figures)


def _is_early(state: State, ledger: Ledger) -> bool:
    return state.ended_at is not None and state.ended_at <= ledger.early_until


class EarlySpreads:
    """Adds the spread of times for what the first release counted. It must be given each instance once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._tallies: dict[str, Tallies] = {}

    def add(self, state: State, entries: Iterable[Entry]) -> None:
        definition_id = state.header.definition_id
        if _is_early(state, read_ledger(self._session, definition_id)):
            tally.count(self._tallies.setdefault(definition_id, defaultdict(Tally)), state, entries)

    def write(self) -> None:
        for definition_id, tallies in self._tallies.items():
            ledger = read_ledger(self._session, definition_id)
            _write(self._session, definition_id, ledger, Batch(ledger.marks, tallies), Tally.add_spread)


def _write(
    session: Session, definition_id: str, ledger: Ledger, batch: Batch, add: Callable[[Tally, Tally], None] = Tally.add
) -> None:
    versions, writes = list(batch.tallies), dict(ledger.writes)
    for version, total in zip(versions, stored(session, definition_id, ledger, versions), strict=True):
        add(total, batch.tallies[version])
        writes[version] = writes.get(version, 0) + 1
        FIGURES.put(session, Figures(writes[version], total), definition_id, version)
    LEDGERS.save(session, Ledger(batch.marks, writes, ledger.early_until), definition_id)
