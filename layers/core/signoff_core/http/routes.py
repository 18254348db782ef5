"""A route, and what its handler's signature says about it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict, get_args, get_type_hints

from signoff_core.http.dialects import Dialect
from signoff_core.model import limits
from signoff_core.model.exact import JsonObject
from signoff_core.model.people import Permission
from signoff_core.services.auth import bearer
from signoff_core.services.common.call import Authenticator, Call
from signoff_core.services.resources.control import NeedsReview
from signoff_core.wire.paths import PLACEHOLDER
from signoff_core.wire.reviews import HeldForReview

_PARAMETER = re.compile(r"\{(\w+)\}")


class Options(TypedDict, total=False):
    status: int
    needs: Permission
    dialect: Dialect
    changes: bool
    shared: bool
    conditional: bool
    authenticator: Authenticator | None
    produces: tuple[str, ...]
    consumes: dict[str, JsonObject]
    headers: dict[str, bool]
    prefetch: Callable[..., None]
    on_review: Callable[[Call, NeedsReview], HeldForReview]


@dataclass
class Route:
    """The handler takes `call` (or `runtime` or `public`), the path's parameters, and `body` and `query`."""

    method: str
    path: str
    handler: Callable[..., Any]
    dialect: Dialect
    status: int = 200
    """Of a first success. A body whose `deduplicated` is true always goes with 200."""
    needs: Permission | None = None
    changes: bool = True
    """False for a POST that only computes."""
    shared: bool = False
    """Whether it concerns what all definitions share, although it `needs` no one permission."""
    conditional: bool = False
    """Whether the handler honours `If-Match`, by calling `preconditions.require_match`."""
    authenticator: Authenticator | None = bearer.authenticate
    """None for a public route."""
    produces: tuple[str, ...] = ()
    """The media types of a `File` reply."""
    consumes: dict[str, JsonObject] | None = None
    """Media types and schemas of a `body: bytes`, which the handler limits and parses itself."""
    headers: dict[str, bool] | None = None
    """Headers that the handler reads, and whether each is required."""
    prefetch: Callable[..., None] | None = None
    """Given the session and the path's parameters, names the records to read along with the credential."""
    on_review: Callable[[Call, NeedsReview], HeldForReview] | None = None
    """Opens the review of a change to a reviewed resource. The route then answers 202."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def segments(self) -> list[str]:
        return self.path.split("/")

    @cached_property
    def parameters(self) -> list[str]:
        return _PARAMETER.findall(self.path)

    @cached_property
    def _fixed(self) -> list[tuple[int, str]]:
        return [(position, text) for position, text in enumerate(self.segments) if not text.startswith("{")]

    @cached_property
    def _named(self) -> list[tuple[int, str, tuple[str, ...]]]:
        """Each parameter's position and name, and its choices if it has any."""
        return [(self.segments.index(f"{{{name}}}"), name, get_args(self.hints[name])) for name in self.parameters]

    @property
    def is_namespace_wide(self) -> bool:
        """A credential that is limited to some definitions may not call such a route."""
        return self.shared or self.needs not in (None, Permission.WORK_LEASE)

    @property
    def needs_key(self) -> bool:
        return self.method == "POST" and self.changes and self.dialect.needs_key

    def match(self, segments: list[str], stated: Mapping[str, str]) -> dict[str, str] | None:
        """The path's parameters, if the path is this route's. Segments are decoded; `stated` came in the query."""
        if len(self.segments) != len(segments):
            return None
        for position, text in self._fixed:
            if segments[position] != text:
                return None
        values = {}
        for position, name, choices in self._named:
            value = values[name] = segments[position]
            if value == PLACEHOLDER:
                value = values[name] = stated.get(name, value)
            if not (value in choices if choices else 0 < len(value) <= limits.ID_CHARACTERS):
                return None
        return values
