"""One command's transaction on one instance: its state, data, history entry, projections and effects."""

from collections.abc import Callable, Iterable
from functools import partial

from signoff_core.engine import deltas, timers
from signoff_core.engine.effects import AnyEffect, FireTimer
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance, State
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Ticket
from signoff_core.services.common.runner import Prerequisite
from signoff_core.services.instances import announcing
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.facts import StoredFacts, StoredRun
from signoff_core.services.instances.ids import missing
from signoff_core.services.instances.projections import ATOMIC, DEFERRABLE, deferring
from signoff_core.services.instances.repository import DATA, HISTORY, INPUTS, STATES, Data
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session

STORED_BYTES = 350 * 1024
"""Below the table's limit for an item, so that there is always room left to open an incident or to cancel."""


class TooLarge(InvalidArgument):
    pass


class InstanceTransaction:
    """Load one, apply the command to its `run`, and save it. The command runner commits."""

    def __init__(self, session: Session, run: StoredRun, *, new: bool = False) -> None:
        self.session = session
        self.run = run
        self._new = new
        self._data = Data(run.state.data_seq, run.instance.data)
        self._atomic = [projection(run) for projection in ATOMIC]
        self._deferrable = [projection(run) for projection in DEFERRABLE]

    @classmethod
    def load(cls, session: Session, target: str, noun: str = "request") -> "InstanceTransaction":
        """`target` is the id of an instance, or of the part of one that `noun` names."""
        transaction = cls.load_if_exists(session, target[:ID_LENGTH])
        if transaction is None:
            raise missing(noun, target)
        return transaction

    @classmethod
    def load_if_exists(cls, session: Session, instance_id: str) -> "InstanceTransaction | None":
        run = require_caught_up(session, instance_id)
        return cls(session, run) if run else None

    @classmethod
    def load_to_end(cls, session: Session, instance_id: str) -> "InstanceTransaction":
        """For cancelling, which has to work on an instance that is damaged or whose automatic steps keep failing."""
        instance = instances.salvage(session, instance_id)
        if instance is None:
            raise missing("request", instance_id)
        return cls(session, run_of(session, instance))

    @property
    def state(self) -> State:
        return self.run.state

    def save(self, credential_id: str | None = None, ticket: Ticket | None = None) -> Instance:
        """Queue every write, guarded by the state's revision. A command that emitted no event writes nothing.

        With a `ticket`, the history entry holds the command's receipt.
        """
        session, run, state = self.session, self.run, self.state
        if not run.events:
            return run.instance
        entry, instance_id = run.entry(credential_id, ticket.take() if ticket else None), state.header.id
        state.pack_visits()
        (STATES.create if self._new else STATES.save)(session, state, instance_id)
        HISTORY.create(session, deltas.compacted(entry, self._data.value), instance_id, state.seq)
        edited = state.data_seq != self._data.seq
        if self._new or edited:
            DATA.put(session, Data(state.data_seq, run.instance.data), instance_id)
        if edited and not self._data.seq:
            INPUTS.create(session, self._data, instance_id)
        if state.running and not run.is_full and session.largest_queued > STORED_BYTES:
            raise TooLarge(msg("store.instance_too_large", most=STORED_BYTES))
        for projection in self._atomic:
            projection.write(session, run, new=self._new)
        deferring.write(session, run, entry, self._deferrable)
        dispatch(session, run.effects())
        for timer in run.dropped_timers():
            session.revoke(_identity(timer), timer.due)
        session.outbox.announcement = announcing.announcement(run, entry)
        return run.instance


def load_run(session: Session, instance_id: str) -> StoredRun | None:
    """Return the instance as it is stored, ready for the engine."""
    instance = instances.load(session, instance_id)
    return run_of(session, instance) if instance and session.reaches(instance.state.header.definition_id) else None


def require_caught_up(session: Session, instance_id: str) -> StoredRun | None:
    """Load an instance. If it has automatic steps left or is out of time, the runner is asked to see to that first."""
    run = load_run(session, instance_id)
    if run and timers.is_behind(run):
        raise Prerequisite(partial(in_background, session, instance_id, timers.catch_up))
    return run


def in_background(session: Session, instance_id: str, change: Callable[[Run], None]) -> None:
    """Apply a change that nobody is waiting for. If the result cannot be stored, its step gets an incident instead."""
    for is_full in (False, True):
        run = load_run(session, instance_id)
        if run is None or not run.state.running:
            return
        transaction = InstanceTransaction(session, run)
        run.is_full = msg("store.instance_too_large", most=STORED_BYTES) if is_full else None
        change(run)
        try:
            transaction.save()
            return
        except TooLarge:
            session.reset()


def dispatch(session: Session, effects: Iterable[AnyEffect]) -> None:
    for effect in effects:
        session.dispatch(_identity(effect), effect, effect.due if isinstance(effect, FireTimer) else None)


def run_of(session: Session, instance: Instance) -> StoredRun:
    facts = StoredFacts(session, instance.state.header.definition_id, instance.state.header.id, instance.state.totals)
    return Run(instances.process_of(session, instance.state), instance, session.now, facts)


def _identity(effect: AnyEffect) -> str:
    return exact.dumps(effect).decode()
