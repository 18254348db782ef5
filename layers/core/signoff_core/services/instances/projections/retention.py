"""The row by which the archive job finds a finished instance that has its own date for archiving."""

from signoff_core.engine.run import Run
from signoff_core.model.times import sortable
from signoff_core.services.instances.projections.base import Atomic
from signoff_core.services.instances.repository import RETAINED
from signoff_core.store.session import Session


class Retention(Atomic):
    def write(self, session: Session, run: Run, *, new: bool) -> None:
        header = run.state.header
        if not run.state.running and (new or run.has_just_ended) and header.retain_until is not None:
            RETAINED.put(session, True, sortable(header.retain_until), header.id)
