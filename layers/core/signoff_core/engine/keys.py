"""Field values as keys, for totals and for finding duplicates. Letter case and outer spaces do not count."""

import unicodedata
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from signoff_core.conditions import lookup
from signoff_core.model import exact
from signoff_core.model.exact import Json


class Claim(NamedTuple):
    """Values that only one instance may have."""

    fields: tuple[str, ...]
    values: tuple[str, ...]


def as_key(value: Json) -> str:
    if value is None or isinstance(value, int | Decimal | list | dict):
        return "" if value is None else exact.canonical(value).decode().casefold()
    # Invisible characters come along when text is copied, and must not make two invoice numbers differ.
    visible = "".join(mark for mark in unicodedata.normalize("NFKC", value) if unicodedata.category(mark) != "Cf")
    return visible.casefold().strip()


def claims(unique: Collection[tuple[str, ...]], data: Json) -> set[Claim]:
    """A set of fields of which one is blank claims nothing."""
    if not unique:
        return set()
    ordered = (tuple(sorted(set(fields))) for fields in unique)
    found = (Claim(fields, tuple(as_key(lookup(data, field.split("."))) for field in fields)) for fields in ordered)
    return {claim for claim in found if all(claim.values)}
