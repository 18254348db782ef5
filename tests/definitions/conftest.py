import pytest

from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.ports.runtime import Config
from tests.support.site import Site


class WatchedTable(SqliteTable):
    """Counts reads, and runs a test's hook once: before or after the next transaction, or before reading a draft."""

    reads = 0
    before = after = at_draft = None
    late = ""
    """The next read misses items of this kind, as one does that sees half a transaction."""

    def batch_get(self, keys):
        self.reads += 1
        kinds = {key.pk.split("|")[1] for key in keys}
        if self.at_draft and "draft" in kinds:
            hook, self.at_draft = self.at_draft, None
            hook()
        if self.late in kinds:
            self.late = ""
            return {}
        return super().batch_get(keys)

    def transact(self, writes):
        before, after, self.before, self.after = self.before, self.after, None, None
        if before:
            before(writes)
        super().transact(writes)
        if after:
            after(writes)


@pytest.fixture
def small_site(tmp_path):
    """At most three definitions of three versions, on a watched table."""
    table = WatchedTable(":memory:")
    site = Site.open(tmp_path / "small", Config(max_definitions=3, max_versions=3), table=table)
    site.table = table
    yield site
    site.host.close()
    assert not any((table.before, table.after, table.at_draft, table.late)), "a hook never ran"
