"""Where each definition's figures are kept."""

from msgspec import Struct, field

from signoff_core.engine.tally import Tally
from signoff_core.model.exact import Json
from signoff_core.store import codec
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.items import Items


class Ledger(Struct):
    marks: dict[str, str] = {}
    """By status, the index position of the last instance counted."""
    writes: dict[str, int] = {}
    """By version, how often its figures were written. Readers compare these counters to detect a torn read."""
    early_until: int = -1
    """The first release counted instances that ended up to then, and kept no spread of their times. A job adds it."""


@codec.upgrade(Ledger, to=2)
def _with_early_until(ledger: Json) -> Json:
    return ledger | {"early_until": max((int(mark[:-ID_LENGTH], 16) for mark in ledger["marks"].values()), default=-1)}


class Queue(Struct):
    """At one step. A timer, a child and a join wait for nobody in particular, and so have no `since`."""

    waiting: int = 0
    open_tasks: int = 0
    incidents: int = 0
    since: int | None = None


class Survey(Struct):
    """A count of a definition's running instances. It is stored only if one call cannot finish it."""

    began_at: int
    after: str | None = ""
    """The position of the last instance counted, or None when all are."""
    running: dict[str, int] = {}
    """By version."""
    queues: dict[str, Queue] = {}
    ended_visits: Tally = field(default_factory=Tally)


class Figures(Struct, frozen=True):
    writes: int
    tally: Tally


LEDGERS = Items(Ledger, "insight|{0}")
SURVEYS = Items(Survey, "insight|{0}", "survey|{1}")
"""By definition id and the version asked for."""
FIGURES = Items(Figures, "insight|{0}", "version|{1}")
