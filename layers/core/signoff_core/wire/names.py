"""The names and texts of definitions and of what they refer to."""

import re
from typing import Annotated, TypeAlias

from msgspec import Meta

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.wire import patterns

PlainName: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS), patterns.PLAIN_NAME]
VersionName: TypeAlias = Annotated[str, Meta(min_length=1, max_length=64), patterns.PLAIN_NAME]
Key: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS), patterns.KEY]
Title: TypeAlias = Annotated[str, Meta(min_length=1, max_length=256), patterns.TITLE]
Description: TypeAlias = Annotated[str, Meta(max_length=1024), patterns.TEXT]
Reason: TypeAlias = Annotated[str, Meta(min_length=1, max_length=1024), patterns.REASON]


def check_key(name: str) -> None:
    """For a name that comes in a path."""
    if (
        len(name) > limits.ID_CHARACTERS
        or not re.search(patterns.KEY_PATTERN, name)
        or "," in name
        or name != name.strip()
    ):
        raise InvalidArgument(msg("library.bad_name"), field="name")
