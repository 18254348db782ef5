"""What the publish checks report."""

from msgspec import UNSET, Struct, structs

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg, stored


class Remedies(Struct, frozen=True):
    """The two ways to mend a `MISSING_FIELD`: require the field, or guard the expression."""

    field: list[str]
    """The field's path."""
    can_require: bool
    """Whether the input's schema declares the field, and a starter may fill it."""
    setting: list[str | int]
    """The expression's path in the `data` of the problem's edge, else of its node, else in `settings`."""
    guarded: str | None
    """The text to put there. Null for a `field:` rule."""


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
    remedies: Remedies | None = None

    @classmethod
    def of(
        cls,
        code: str,
        message: Message,
        node_id: str | None = None,
        edge_id: str | None = None,
        path: list[str] | None = None,
        sample: Json = UNSET,
    ) -> "Problem":
        return cls(code, message.sentence(), node_id, edge_id, path, sample, **message.fields())

    def noted(self, note: Message) -> "Problem":
        """The same problem, with a further sentence."""
        both = msg("common.noted", text=self.msg, note=note, at=(self.message_params or {}).get("at"))
        return structs.replace(self, message=f"{self.message}. {note}", **both.fields())

    @property
    def msg(self) -> Message:
        return stored(self.message_id, self.message_params, self.message)


class Analysis(Struct, frozen=True):
    """Conservative bounds for one pass through a graph."""

    steps: int
    max_concurrency: int
    max_task_attempts: int
    queues: list[str]
