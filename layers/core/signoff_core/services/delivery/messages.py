"""What travels through the scheduler and the step queue: only the key of a pending errand."""

from msgspec import Struct

from signoff_core.model import exact
from signoff_core.store.outbox import Dispatch


class Message(Struct, frozen=True):
    namespace: str
    name: str
    due: int


def message_for(namespace: str, dispatch: Dispatch) -> str:
    return exact.dumps(Message(namespace, dispatch.name, dispatch.due)).decode()
