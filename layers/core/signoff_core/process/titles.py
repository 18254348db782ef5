"""`settings.title_template`."""

import re
from collections.abc import Callable

from signoff_core.model import exact
from signoff_core.model.exact import Json

LONGEST_TITLE = 256
_PLACEHOLDER = re.compile(r"\{\s*([^{}\s][^{}]*?)\s*\}")


def placeholders(template: str) -> list[str]:
    """Dotted field paths, `$starter.id` and `$starter.name`."""
    return _PLACEHOLDER.findall(template)


def with_placeholders(template: str, change: Callable[[str], str]) -> str:
    return _PLACEHOLDER.sub(lambda found: found[0].replace(found[1], change(found[1]), 1), template)


def render(template: str, value_of: Callable[[str], Json]) -> str:
    """One line of text. An absent value leaves nothing."""
    text = _PLACEHOLDER.sub(lambda found: _text(value_of(found[1])), template)
    return " ".join(text.split())[:LONGEST_TITLE]


def _text(value: Json) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else exact.dumps(value).decode()
