"""Having a reviewed change settled when its request ends."""

from msgspec import Struct

from signoff_core.engine.run import Run
from signoff_core.services.instances.projections.base import Atomic
from signoff_core.store.session import Session


class SettleChange(Struct, frozen=True, tag="settle-change", tag_field="kind"):
    change_id: str


class ReviewedChange(Atomic):
    def write(self, session: Session, run: Run, *, new: bool) -> None:
        header = run.state.header
        if header.reviews_change and not run.state.running and (new or run.has_just_ended):
            session.dispatch(f"change|{header.id}", SettleChange(header.id))
