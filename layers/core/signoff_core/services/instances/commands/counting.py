"""Bringing a definition's earlier instances under the unique fields and the totals of its latest version."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from signoff_core import telemetry
from signoff_core.engine import derived
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, NotFound
from signoff_core.model.times import sortable
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import counting
from signoff_core.services.definitions.catalog import UnusableVersion
from signoff_core.services.definitions.effects import CountExisting
from signoff_core.services.instances import bundles, claims
from signoff_core.services.instances.bundles import DamagedArchive
from signoff_core.services.instances.facts import CountingFacts
from signoff_core.services.instances.repository import ARCHIVED_BY_DEFINITION, BY_DEFINITION, process_of
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.resources import ledgers
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.store.spans import Span

_INSTANCES_PER_EFFECT = 50


def count_existing(session: Session, effect: CountExisting) -> None:
    """Count a few instances, each in a transaction of its own, and dispatch the rest."""
    room = _INSTANCES_PER_EFFECT
    while effect.lists and room:
        positions = _list_of(effect).after(effect.after).positions(session, room)
        for position in positions:
            _count_or_report(session, position[-ID_LENGTH:])
        room -= len(positions)
        effect = replace(effect, lists=effect.lists[1:], after="") if room else replace(effect, after=positions[-1])
    session.reset()
    if effect.lists:
        repeatable(Session.dispatch)(session, exact.dumps(effect).decode(), effect)
    elif effect.is_awaited:
        counting.note_end(session, effect)


def _count_or_report(session: Session, instance_id: str) -> None:
    session.reset()
    try:
        # The store reports a damaged item itself.
        with suppress(Damaged):
            _count(session, instance_id)
    except (DamagedArchive, UnusableVersion, InvalidArgument, NotFound):
        # One instance must not hold up the others. The alarm tells an operator that it was left out.
        telemetry.log().exception("instance not counted", instance_id=instance_id)
        telemetry.measure("SetAside", 1)


def _list_of(effect: CountExisting) -> Span[Any]:
    name, definition_id = effect.lists[0], effect.definition_id
    if name == "running":
        return BY_DEFINITION.span(definition_id, name)
    span = ARCHIVED_BY_DEFINITION.span(definition_id) if name == "archived" else BY_DEFINITION.span(definition_id, name)
    return span.above(sortable(effect.ended_since))


@repeatable
def _count(session: Session, instance_id: str) -> None:
    bundle = bundles.anywhere(session, instance_id)
    if bundle is None or bundle.state.status not in claims.HOLDING:
        return
    state = bundle.state
    facts = CountingFacts(session, state.header.definition_id, instance_id, state.totals)
    run = Run(process_of(session, state), Instance(state, bundle.data), session.now, facts)
    for claim in derived.claims(run, bundle.data):
        claims.note(session, state, claim)
    current = {
        name: reservation
        for name, reservation in derived.inherited_reservations(run).items()
        if ledgers.counts_today(session, name, state.started_at)
    }
    if state.running:
        transaction = InstanceTransaction(session, run)
        derived.reserve(run, current)
        transaction.save()
        return
    # The history of an instance that has ended stays as it is.
    for name, reservation in current.items():
        ledgers.count_approved(session, name, state, reservation)
