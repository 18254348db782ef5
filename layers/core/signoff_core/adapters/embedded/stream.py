"""What the DynamoDB stream does on AWS: it tells the relay of each new outbox item."""

from collections.abc import Sequence

from signoff_core.adapters.embedded.messaging import Backlog
from signoff_core.ports.table import Delete, Index, IndexEntry, Item, Key, Put, Range, Table, Write

OUTBOX_PREFIX = "outbox|"


class StreamedTable:
    def __init__(self, table: Table, stream: Backlog[Key]) -> None:
        self._table = table
        self._stream = stream

    def batch_get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        return self._table.batch_get(keys)

    def query(self, span: Range, limit: int) -> list[Item]:
        return self._table.query(span, limit)

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        return self._table.query_index(index, span, limit)

    def walk(self, pk_prefix: str, after: Key | None, limit: int) -> tuple[list[Key], Key | None]:
        return self._table.walk(pk_prefix, after, limit)

    def transact(self, writes: Sequence[Write]) -> None:
        self._table.transact(writes)
        # The commit may not be durable yet. The relay's read of an entry makes it so, or finds that it was undone.
        for write in writes:
            if isinstance(write, Put) and write.item.key.sk.startswith(OUTBOX_PREFIX):
                self._stream.add([write.item.key])

    def batch_write(self, writes: Sequence[Put | Delete]) -> None:
        self._table.batch_write(writes)
