"""Giving a new instance its number, in the transaction that starts it."""

from datetime import UTC

from msgspec.structs import replace

from signoff_core.engine.state import Header
from signoff_core.model.times import to_datetime
from signoff_core.model.words import folded
from signoff_core.process.graph import Process
from signoff_core.process.numbering import short_code
from signoff_core.services.instances.repository import COUNTERS, NUMBERS
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session


def assign(session: Session, process: Process, header: Header) -> Header:
    """Return the header with a number that no other instance has. Both writes are conditional, so a race is retried."""
    if process.number_format is None:
        while instance_with(session, header.number):
            header = replace(header, assigned_number=short_code(new_id()))
    else:
        today = to_datetime(session.now).astimezone(process.zone or UTC).date()
        around = [folded(side) for side in process.number_format.around(today)]
        sequence = (COUNTERS.get(session, *around) or 0) + 1
        # Different formats can spell one number: the 11th of `A{seq}` and the first of `A1{seq}`.
        while instance_with(session, process.number_format.number(today, sequence)):
            sequence += 1
        COUNTERS.save(session, sequence, *around)
        header = replace(header, assigned_number=process.number_format.number(today, sequence))
    reserve(session, header.number, header.id)
    return header


def reserve(session: Session, number: str, instance_id: str) -> None:
    NUMBERS.create(session, instance_id, folded(number))


def instance_with(session: Session, number: str) -> str | None:
    return NUMBERS.get(session, folded(number))
