"""Rows that a command left to the relay, where the relay is late or cannot write them."""

from collections.abc import Sequence

from msgspec.structs import astuple

from signoff_core.model.times import SECOND
from signoff_core.services.instances.projections.base import ProjectedRow, key_in
from signoff_core.services.instances.projections.deferring import Reconcile
from signoff_core.services.instances.projections.search import IndexInstance
from signoff_core.services.instances.repository import SEARCH_ROWS
from signoff_core.store.ids import ID_LENGTH, new_id
from signoff_core.store.outbox import Row
from signoff_core.store.session import Session

LATE_MS = 5 * SECOND
"""The relay itself writes rows only within this time of their command."""
_SEARCH = key_in(SEARCH_ROWS, "", "", "").pk


def dispatch(session: Session, rows: Sequence[Row]) -> None:
    """Have effects write one instance's rows. If it has been archived, only its search rows are written."""
    instance_id = rows[0].key.sk[:ID_LENGTH]
    others = [ProjectedRow(*astuple(row)) for row in rows if not row.key.pk.startswith(_SEARCH)]
    if others:
        session.dispatch(new_id(), Reconcile(instance_id, others, []))
    if len(others) < len(rows):
        session.dispatch(new_id(), IndexInstance(instance_id))
