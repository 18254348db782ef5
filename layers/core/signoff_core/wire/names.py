"""The names and texts of definitions and of what they refer to."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from signoff_core.model import limits

_PLAIN = r"^[A-Za-z0-9][A-Za-z0-9._-]*$(?!\n)"
# A key is one segment of a URL, where "." and ".." cannot be.
KEY_PATTERN = r"^(?!\.\.?$)[^\x00-\x1f\x7f-\x9f/\\]+$(?!\n)"

PlainName: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS, pattern=_PLAIN)]
VersionName: TypeAlias = Annotated[str, Meta(min_length=1, max_length=64, pattern=_PLAIN)]
Key: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS, pattern=KEY_PATTERN)]
Title: TypeAlias = Annotated[str, Meta(min_length=1, max_length=256, pattern=r"^(?=.*\S)[^\x00-\x1f\x7f]*$(?!\n)")]
Description: TypeAlias = Annotated[str, Meta(max_length=1024, pattern=r"^[^\x00]*$")]
Reason: TypeAlias = Annotated[str, Meta(min_length=1, max_length=1024, pattern=r"^(?=\s*\S)[^\x00]*$")]
