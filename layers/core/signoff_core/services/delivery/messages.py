"""What travels through the scheduler and the queues: only the key of a pending effect."""

from collections.abc import Sequence

from msgspec import Struct

from signoff_core.model import exact
from signoff_core.ports.messaging import Outbound
from signoff_core.store.outbox import PendingEffect
from signoff_core.store.session import Session


class StepMessage(Struct, frozen=True, omit_defaults=True):
    namespace: str
    name: str
    due: int
    outbound: bool = False
    """Whether it came through the outbound queue."""


def message_for(namespace: str, effect: PendingEffect, *, outbound: bool = False) -> str:
    return exact.dumps(StepMessage(namespace, effect.name, effect.due, outbound)).decode()


def send(session: Session, effects: Sequence[PendingEffect]) -> None:
    """Put effects that are due on their queues."""
    namespace, runtime = session.namespace, session.runtime
    if own := [message_for(namespace, effect) for effect in effects if not effect.receiver]:
        runtime.steps.send(own)
    if outside := [effect for effect in effects if effect.receiver]:
        runtime.outbound.send(
            [Outbound(f"{namespace}|{each.receiver}", message_for(namespace, each, outbound=True)) for each in outside]
        )
