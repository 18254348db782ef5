"""Where each definition's figures are kept."""

from msgspec import Struct

from signoff_core.engine.tally import Tally
from signoff_core.store.items import Items


class Ledger(Struct):
    marks: dict[str, str] = {}
    """By status, the index position of the last instance counted."""
    writes: dict[str, int] = {}
    """By version, how often its figures were written. Readers compare these counters to detect a torn read."""


class Figures(Struct, frozen=True):
    writes: int
    tally: Tally


LEDGERS = Items(Ledger, "insight|{0}")
FIGURES = Items(Figures, "insight|{0}", "version|{1}")
