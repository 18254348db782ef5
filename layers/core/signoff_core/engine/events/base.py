"""What all events share."""

from typing import ClassVar

from msgspec import Struct

from signoff_core.engine.state import Instance


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    """Stored for ever: an event may gain fields with defaults, and a new meaning needs a new type."""

    announced: ClassVar[bool] = False
    """Whether subscribers hear of it. They also hear of any event that carries a hook."""

    actor: str | None = None
    node_id: str | None = None

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)

    def apply(self, instance: Instance, at: int) -> None:
        """An event that only records something changes nothing."""
