"""One command's transaction on one instance: its state, data, history entry, projections and effects."""

from functools import partial

from signoff_core.engine import timers
from signoff_core.engine.effects import AnyEffect, FireTimer
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance, State
from signoff_core.model import exact
from signoff_core.services.common.runner import Prerequisite
from signoff_core.services.instances import announcing
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.facts import StoredFacts
from signoff_core.services.instances.ids import ID_LENGTH, missing
from signoff_core.services.instances.projections import PROJECTIONS, deferring
from signoff_core.services.instances.projections.base import Atomic
from signoff_core.services.instances.repository import DATA, HISTORY, INPUTS, STATES, Data
from signoff_core.store.session import Session


class InstanceTransaction:
    """Load one, apply the command to its `run`, and save it. The command runner commits."""

    def __init__(self, session: Session, run: Run, *, new: bool = False) -> None:
        self.session = session
        self.run = run
        self._new = new
        self._data = Data(run.state.data_seq, run.instance.data)
        self._projections = [projection(run) for projection in PROJECTIONS]

    @classmethod
    def load(cls, session: Session, target: str, noun: str = "request") -> "InstanceTransaction":
        """`target` is the id of an instance, or of the part of one that `noun` names."""
        transaction = cls.load_if_exists(session, target[:ID_LENGTH])
        if transaction is None:
            raise missing(noun, target)
        return transaction

    @classmethod
    def load_if_exists(cls, session: Session, instance_id: str) -> "InstanceTransaction | None":
        """If the instance has automatic steps left or is out of time, the runner is asked to deal with that first."""
        run = load_run(session, instance_id)
        if run and timers.is_behind(run):
            raise Prerequisite(partial(_catch_up, session, instance_id))
        return cls(session, run) if run else None

    @property
    def state(self) -> State:
        return self.run.state

    def save(self, credential_id: str | None = None) -> Instance:
        """Queue every write, guarded by the state's revision. A command that emitted no event writes nothing."""
        session, run, state = self.session, self.run, self.state
        if not run.events:
            return run.instance
        entry, instance_id = run.entry(credential_id), state.header.id
        (STATES.create if self._new else STATES.save)(session, state, instance_id)
        HISTORY.create(session, entry, instance_id, state.seq)
        edited = state.data_seq != self._data.seq
        if self._new or edited:
            DATA.put(session, Data(state.data_seq, run.instance.data), instance_id)
        if edited and not self._data.seq:
            INPUTS.create(session, self._data, instance_id)
        deferrable = []
        for projection in self._projections:
            if isinstance(projection, Atomic):
                projection.write(session, run, new=self._new)
            else:
                deferrable.append(projection.changes(run, entry))
        deferring.write(session, state, deferrable)
        for effect in run.effects():
            session.dispatch(_identity(effect), effect, effect.due if isinstance(effect, FireTimer) else None)
        for timer in run.dropped_timers():
            session.revoke(_identity(timer), timer.due)
        session.outbox.announcement = announcing.announcement(run)
        return run.instance


def load_run(session: Session, instance_id: str) -> Run | None:
    """Return the instance as it is stored, ready for the engine."""
    instance = instances.load(session, instance_id)
    if instance is None:
        return None
    facts = StoredFacts(session, instance.state.header.definition_id, instance_id)
    return Run(instances.process_of(session, instance.state), instance, session.now, facts)


def _catch_up(session: Session, instance_id: str) -> None:
    if run := load_run(session, instance_id):
        transaction = InstanceTransaction(session, run)
        timers.catch_up(run)
        transaction.save()


def _identity(effect: AnyEffect) -> str:
    return exact.dumps(effect).decode()
