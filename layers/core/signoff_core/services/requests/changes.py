"""One command's transaction: state, history entry, rows, record and outbox entry."""

from signoff_core.engine import timers
from signoff_core.engine.effects import AnyEffect, FireTimer
from signoff_core.engine.run import Run
from signoff_core.engine.state import State
from signoff_core.model import exact
from signoff_core.services import collections
from signoff_core.services.requests import announcing, rows, slots, storage
from signoff_core.services.requests.facts import StoredFacts
from signoff_core.services.requests.slots import Data
from signoff_core.store.session import Session

_PROCESS_STATUS = {"running": 1, "approved": 2, "rejected": 3, "cancelled": 4, "failed": 5}


class Change:
    """Make it before the command is applied to `run`, and `save` it afterwards."""

    def __init__(self, session: Session, run: Run, *, new: bool = False) -> None:
        self.session = session
        self.run = run
        self._new = new
        self._data = Data(run.state.data_seq, run.request.data)
        self._rows = rows.Snapshot(run.state, run.process)

    @property
    def state(self) -> State:
        return self.run.state

    def save(self, credential_id: str | None = None) -> None:
        """Queue it all, guarded by the state's revision. A command that emitted nothing writes nothing."""
        session, run, state = self.session, self.run, self.state
        if not run.events:
            return
        write_state = session.create if self._new else session.save
        write_state(slots.state_slot(state.header.id), state, indexes=slots.state_indexes(state))
        entry = run.entry(credential_id)
        session.create(slots.entry_slot(state.header.id, state.seq), entry)
        self._save_data()
        self._save_business_key()
        if not state.running and state.header.retain_until is not None:
            session.put(slots.retained_slot(state.header.id, state.header.retain_until), True)
        self._rows.write_changes(session, state, run.process, entry)
        for effect in run.effects():
            session.dispatch(_identity(effect), effect, effect.due if isinstance(effect, FireTimer) else None)
        for timer in run.dropped_timers():
            session.revoke(_identity(timer), timer.due)
        session.outbox.announcement = announcing.announcement(run)

    def _save_data(self) -> None:
        session, state, data = self.session, self.state, self.run.request.data
        header, edited = state.header, state.data_seq != self._data.seq
        if self._new or edited:
            session.put(slots.data_slot(header.id), Data(state.data_seq, data))
        if edited and not self._data.seq:
            session.create(slots.input_slot(header.id), self._data)
        if header.record and (self._new or edited or not state.running):
            record, status = header.record, _PROCESS_STATUS[state.status]
            collections.write_from_request(session, record.collection, record.id, data, header.id, status)

    def _save_business_key(self) -> None:
        session, header = self.session, self.state.header
        if header.business_key is None:
            return
        lock = slots.business_lock(header.definition_id, header.business_key)
        if self._new:
            session.put(slots.business_slot(header.business_key, header.id), True)
            if self.state.running:
                session.create(lock, header.id)
            else:
                session.guard(lock)
        elif not self.state.running:
            session.delete(lock)


def begin(session: Session, instance_id: str) -> Change | None:
    """Open a request for a command, having first committed whatever it was left to do by itself."""
    while request := storage.load(session, instance_id):
        state = request.state
        facts = StoredFacts(session, state.header.definition_id, instance_id)
        change = Change(session, Run(storage.process_of(session, state), request, session.now, facts))
        if not timers.is_behind(change.run):
            return change
        timers.catch_up(change.run)
        change.save()
        session.commit()
    return None


def _identity(effect: AnyEffect) -> str:
    return exact.dumps(effect).decode()
