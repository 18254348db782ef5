"""Reading decision tables. Nothing here checks who is asking."""

from threading import Lock

from cachetools import LRUCache, cached

from signoff_core.model.errors import NotFound
from signoff_core.model.messages import msg
from signoff_core.process.tables.table import Table
from signoff_core.services.resources.repository import TABLE_CONTENTS, TableHead
from signoff_core.store.session import Session

_CACHED_CELLS = 100_000


@cached(
    LRUCache(_CACHED_CELLS, getsizeof=lambda table: 100 + len(table.cells) * len(table.content.inputs)),
    key=lambda session, name, version: (session.namespace, name, version),
    lock=Lock(),
)
def load(session: Session, name: str, version: int) -> Table:
    """A version never changes, so the result is shared between threads and calls."""
    content = TABLE_CONTENTS.get(session, name, version)
    if content is None:
        raise NotFound(msg("table.no_version", table=name, version=version))
    return Table(name, content)


def current_and_coming(session: Session, head: TableHead) -> list[Table]:
    versions = {head.version_at(session.now), *(version for moment, version in head.schedule if moment > session.now)}
    return [load(session, head.latest.name, version) for version in sorted(filter(None, versions))]
