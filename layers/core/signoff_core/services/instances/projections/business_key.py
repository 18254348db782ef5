"""Letting only one instance with each business key run at a time."""

from signoff_core.engine.run import Run
from signoff_core.services.instances.projections.base import Atomic
from signoff_core.services.instances.repository import BUSINESS_LOCKS, hashed
from signoff_core.store.session import Session


class BusinessKey(Atomic):
    def write(self, session: Session, run: Run, *, new: bool) -> None:
        header, running = run.state.header, run.state.running
        if header.business_key is None:
            return
        key = hashed(header.business_key)
        if new and running:
            BUSINESS_LOCKS.create(session, header.id, header.definition_id, key)
        elif new and not header.reviews_change:
            BUSINESS_LOCKS.guard(session, header.definition_id, key)
        elif run.has_just_ended and not new:
            BUSINESS_LOCKS.delete(session, header.definition_id, key)
