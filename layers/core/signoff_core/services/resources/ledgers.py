"""The sums of running totals. Each change is conditional on the sum that the command read."""

import hashlib
from fractions import Fraction

from signoff_core.conditions import numbers
from signoff_core.engine.state import Reservation, State
from signoff_core.model import exact
from signoff_core.model.totals import LONGEST_WINDOW
from signoff_core.services.resources.repository import COUNTED_LATE, LEDGERS, TOTALS, Ledger
from signoff_core.store.session import Session


def sum_without(session: Session, name: str, by: tuple[str, ...], started_at: int, own: Reservation | None) -> Fraction:
    """Return the total at an instance's start, without what that instance has reserved."""
    rule = TOTALS.find(session, name).rule
    day = rule.day_of(started_at)
    ledger = LEDGERS.get(session, name, rule.period_of(day), _hashed(by))
    slots, slot = ledger.slots if ledger else {}, rule.slot_of(day)
    return rule.sum_at(slots, slot) - Fraction(own.amount if own and own.by == by and slot in slots else 0)


def move(session: Session, name: str, started_at: int, old: Reservation | None, new: Reservation | None) -> None:
    """Queue the writes that replace one reservation with another."""
    rule = TOTALS.find(session, name).rule
    day, changes = rule.day_of(started_at), dict[tuple[str, ...], Fraction]()
    for reservation, sign in ((old, -1), (new, 1)):
        if reservation:
            changes[reservation.by] = changes.get(reservation.by, Fraction(0)) + sign * Fraction(reservation.amount)
    # A day that no recent request's window can hold is dropped, which bounds the size of a rolling total's item.
    oldest = rule.slot_of(rule.day_of(session.now)) - 2 * LONGEST_WINDOW
    period, slot = rule.period_of(day), rule.slot_of(day)
    for by, change in changes.items():
        if change:
            ledger = LEDGERS.get(session, name, period, _hashed(by))
            slots = dict(ledger.slots) if ledger else {}
            slots[slot] = numbers.to_number(Fraction(slots.get(slot, 0)) + change)
            kept = {each: amount for each, amount in slots.items() if amount and each >= oldest}
            LEDGERS.save(session, Ledger(by, period, kept), name, period, _hashed(by))


def count_approved(session: Session, name: str, state: State, wanted: Reservation) -> None:
    """Queue the part of an instance that was approved on a version without the total, in place of any earlier one."""
    counted = COUNTED_LATE.get(session, name, state.header.id) or state.totals.get(name)
    if counted != wanted:
        COUNTED_LATE.save(session, wanted, name, state.header.id)
        move(session, name, state.started_at, counted, wanted)


def counts_today(session: Session, name: str, started_at: int) -> bool:
    """Return whether an instance that started at that time is in the total's present period or window."""
    rule = TOTALS.find(session, name).rule
    day, today = rule.day_of(started_at), rule.day_of(session.now)
    if isinstance(rule.period, int):
        return (today - day).days < rule.period
    return rule.period_of(day) == rule.period_of(today)


def _hashed(by: tuple[str, ...]) -> str:
    return hashlib.sha256(exact.dumps(by)).hexdigest()
