"""What the publish checks report."""

from msgspec import UNSET, Struct

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, stored


class Problem(Struct, omit_defaults=True, frozen=True):
    code: str
    message: str
    """What is wrong and how to mend it."""
    node_id: str | None = None
    edge_id: str | None = None
    path: list[str] | None = None
    """The nodes of a run that goes wrong."""
    sample: Json = UNSET
    """An input that shows the fault."""
    message_id: str | None = None
    message_params: JsonObject | None = None

    @classmethod
    def of(cls, code: str, message: Message, node_id: str | None = None, edge_id: str | None = None) -> "Problem":
        return cls(code, str(message), node_id, edge_id, **message.fields())

    @property
    def msg(self) -> Message:
        return stored(self.message_id, self.message_params, self.message)


class Analysis(Struct, frozen=True):
    """Conservative bounds for one pass through a graph."""

    steps: int
    max_concurrency: int
    max_task_attempts: int
    queues: list[str]
