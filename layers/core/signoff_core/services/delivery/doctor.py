"""Examining stored data, and restarting the background work that damage has lost."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from signoff_core.engine.effects import AnyEffect, Continue, ResumeParent, StartChild, Waits
from signoff_core.engine.state import State
from signoff_core.model.errors import SignoffError
from signoff_core.model.times import MINUTE
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import Contention, Item
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import catalog
from signoff_core.services.definitions.repository import Definition, Version
from signoff_core.services.delivery.repository import SET_ASIDE, SetAside
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances import transaction
from signoff_core.store import catalogue, codec
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session

_LATE_MS = 15 * MINUTE


class Fault(NamedTuple):
    where: str
    what: str


def examine(runtime: Runtime, items: Iterable[Item], *, repair: bool) -> Iterator[Fault]:
    """`items` is the whole table. With `repair`, work that was set aside or lost is sent again."""
    for path in Path(__file__).parents[1].glob("*/repository.py"):
        import_module(f"signoff_core.services.{path.parent.name}.repository")
    for item in items:
        session, where = Session(runtime, item.key.pk.partition("|")[0]), f"{item.key.pk} {item.key.sk}"
        try:
            yield from (Fault(where, what) for what in _faults_of(session, item, repair))
        except Damaged as damaged:
            if damaged.item.key == item.key:
                yield Fault(where, "it is damaged and cannot be read")
        except (SignoffError, Contention) as error:
            yield Fault(where, str(error))


def _faults_of(session: Session, item: Item, repair: bool) -> Iterator[str]:
    match record := codec.decode(item, catalogue.kind_at(item.key)):
        case SetAside():
            if repair:
                _restart(session, item.key.sk, record)
            yield f"it was set aside: {record.reason}" + (
                ". It has been cleared, and any work sent again" if repair else ""
            )
        case Version():
            catalog.read(session, record.definition_id, record.version)
        case Definition() if record.counting and not record.deleted and item.key.pk.endswith(record.id):
            if any(began < session.now - _LATE_MS for _, began in record.counting):
                yield "its earlier requests are still being counted" + (". That has begun again" if repair else "")
                for effect, _ in record.counting if repair else ():
                    repeatable(Session.dispatch)(session, f"count|{record.id}|{effect.version}", effect)
        case State() if record.running:
            instances.load(session, record.header.id)
            dues = [record.deadline, *(token.due for token in record.tokens)]
            if any(due is not None and due < session.now - _LATE_MS for due in dues):
                yield "its timer is overdue" + (", and has been set again" if repair else "")
            if repair:
                _dispatch_again(session, record)


@repeatable
def _restart(session: Session, name: str, set_aside: SetAside) -> None:
    if set_aside.effect:
        session.outbox.dispatches.append(replace(set_aside.effect, due=session.now, failures=0))
    SET_ASIDE.delete(session, name)


@repeatable
def _dispatch_again(session: Session, state: State) -> None:
    """An effect looks at the current state, so sending one that was never lost does no harm."""
    instance_id = state.header.id
    effects: list[AnyEffect] = [*Waits.of(state).timers, *([Continue(instance_id, state.seq)] if state.moving else [])]
    for token in state.tokens:
        if token.child:
            effects.append(StartChild(instance_id, token.child, state.visit(token.visit).node, state.seq))
            effects.append(ResumeParent(instance_id, token.child))
    transaction.dispatch(session, effects)
