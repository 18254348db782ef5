"""Telling from an item's key what kind of record it holds."""

import re
from functools import cache
from typing import Any

from signoff_core.ports.table import Key
from signoff_core.store.items import DECLARED


def kind_at(key: Key) -> Any:
    """Only the repositories that have been imported are known. Where several patterns fit, the most exact one wins."""
    text = f"{key.pk.partition('|')[2]}\0{key.sk}"
    return next((kind for pattern, kind in _patterns(len(DECLARED)) if pattern.fullmatch(text)), object)


@cache
def _patterns(declared: int) -> list[tuple[re.Pattern[str], Any]]:
    fixed = [(re.split(r"\{.*?\}", f"{items.pk}\0{items.sk}"), items.kind) for items in DECLARED[:declared]]
    fixed.sort(key=lambda each: (len(each[0][0]), len("".join(each[0]))), reverse=True)
    return [(re.compile("[^\0]*".join(map(re.escape, parts))), kind) for parts, kind in fixed]
