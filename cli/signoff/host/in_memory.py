"""A whole Signoff in memory, with a clock that stands still until it is moved."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from signoff.client import Client, models
from signoff.host.clock import SettableClock
from signoff.host.installation import Installation
from signoff.host.transport import DirectTransport
from signoff_core.adapters.clock import wall_clock
from signoff_core.adapters.embedded import embedded_runtime
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.engine.events import AnyEvent
from signoff_core.engine.state import Instance
from signoff_core.ports.runtime import Config
from signoff_core.services.auth import namespaces
from signoff_core.services.instances import repository as instances
from signoff_core.store.session import Session

_CONFIG = Config(max_definitions=10_000)


class InMemory:
    def __init__(self, folder: Path, table: SqliteTable, now: int, token: str | None = None) -> None:
        self._folder, self._table, self.clock = folder, table, SettableClock(now)
        self._runtime = embedded_runtime(folder, _CONFIG, self.clock, table=table)
        self._host = Installation(self._runtime)
        self._token = token or namespaces.bootstrap(self._runtime, "project", models.Permission)
        self._namespace = next(namespaces.every(self._runtime)).id
        self.client = Client("http://signoff.invalid", self._token, transport=DirectTransport(self._host))

    @contextmanager
    def copy(self, now: int) -> Iterator["InMemory"]:
        with closing(self._table.copy_in_memory()) as table:
            yield InMemory(self._folder, table, now, self._token)

    def instance(self, instance_id: str) -> Instance:
        """Read straight from the store, which takes a tenth of the time of a call."""
        found = instances.load(self._session(), instance_id)
        assert found, "nothing is archived here"
        return found

    def events(self, instance_id: str) -> list[AnyEvent]:
        return [event for entry in instances.entries(self._session(), instance_id) for event in entry.events]

    def _session(self) -> Session:
        return Session(self._runtime, self._namespace)

    def settle(self) -> None:
        self._host.triggers.drain()

    def next_due(self) -> int | None:
        return min((due for due, _ in self._runtime.scheduler.schedules.values()), default=None)

    def advance(self, milliseconds: int) -> None:
        """Everything that falls due on the way happens at its own time."""
        until = self.clock.now + milliseconds
        while (due := self.next_due()) is not None and due <= until:
            self.clock.now = max(due, self.clock.now)
            self.settle()
        self.clock.now = until


@contextmanager
def empty(now: int | None = None) -> Iterator[InMemory]:
    with TemporaryDirectory() as folder, closing(SqliteTable(":memory:")) as table:
        yield InMemory(Path(folder), table, wall_clock() if now is None else now)
