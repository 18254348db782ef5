"""What travels through the scheduler and the step queue: only the key of a pending effect."""

from msgspec import Struct

from signoff_core.model import exact
from signoff_core.store.outbox import PendingEffect


class StepMessage(Struct, frozen=True):
    namespace: str
    name: str
    due: int


def message_for(namespace: str, effect: PendingEffect) -> str:
    return exact.dumps(StepMessage(namespace, effect.name, effect.due)).decode()
