"""The ids of an instance's parts: its tasks, its incidents and its pieces of work."""

import re

from signoff_core.model.errors import NotFound
from signoff_core.model.messages import msg

_PART_ID = re.compile(r"([0-9a-f]{32})-([1-9][0-9]{0,8})")


def part_id(instance_id: str, number: int) -> str:
    """A part's id starts with its instance's, so finding the part is one read."""
    return f"{instance_id}-{number}"


def split_id(text: str, what: str) -> tuple[str, int]:
    found = _PART_ID.fullmatch(text)
    if found is None:
        raise missing(what, text)
    return found[1], int(found[2])


def missing(what: str, text: str) -> NotFound:
    return NotFound(msg("common.gone", kind=what, id=text))
