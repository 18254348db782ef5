"""The shared items that only some definitions ask for: claims on unique values, and reservations in totals."""

from signoff_core.engine import derived
from signoff_core.engine.run import Run
from signoff_core.engine.state import Reservation
from signoff_core.services.instances.claims import HOLDING
from signoff_core.services.instances.facts import StoredRun
from signoff_core.services.instances.projections.base import Atomic
from signoff_core.services.instances.repository import CLAIMS, claim_key
from signoff_core.services.resources import ledgers
from signoff_core.store.session import Session


class Claims(Atomic):
    def __init__(self, before: Run) -> None:
        self._process, self._data = before.process, before.instance.data

    def write(self, session: Session, run: StoredRun, *, new: bool) -> None:
        header, data = run.state.header, run.instance.data
        is_same_version = not new and run.process is self._process
        if (is_same_version and data is self._data) or run.state.status not in HOLDING:
            return
        now, before = derived.claims(run, data), derived.claims(run, None if new else self._data)
        if now - before:
            run.facts.require_counted()
        for claim in now - before if is_same_version else now:
            # The engine has read this item, so a rival who takes it meanwhile makes the commit fail.
            CLAIMS.save(session, header.id, header.definition_id, claim_key(claim))
        for claim in before - now:
            if CLAIMS.get(session, header.definition_id, claim_key(claim)) == header.id:
                CLAIMS.delete(session, header.definition_id, claim_key(claim), guarded=True)


class Reservations(Atomic):
    def __init__(self, before: Run) -> None:
        self._before = _reservations(before)

    def write(self, session: Session, run: StoredRun, *, new: bool) -> None:
        before, now = {} if new else self._before, _reservations(run)
        for name in before | now:
            if before.get(name) != now.get(name):
                if name in now:
                    run.facts.require_counted(name)
                ledgers.move(session, name, run.state.started_at, before.get(name), now.get(name))


def _reservations(run: Run) -> dict[str, Reservation]:
    return dict(run.state.totals) if run.state.status in HOLDING else {}
