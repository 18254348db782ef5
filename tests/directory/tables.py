"""A table that a test can watch and interrupt."""

from signoff_core.adapters.embedded.table import SqliteTable


class WatchedTable(SqliteTable):
    def __init__(self):
        super().__init__(":memory:")
        self.reads = self.rows = self.commits = 0
        self.before_commit = {}
        """What to do first, by the number of the commit."""

    def watch(self):
        self.reads = self.rows = self.commits = 0
        return self

    def batch_get(self, keys):
        return self._counted(super().batch_get(keys))

    def query(self, span, limit):
        return self._counted(super().query(span, limit))

    def query_index(self, index, span, limit):
        return self._counted(super().query_index(index, span, limit))

    def transact(self, writes):
        self.commits += 1
        if interruption := self.before_commit.pop(self.commits, None):
            interruption()
        super().transact(writes)

    def _counted(self, found):
        self.reads, self.rows = self.reads + 1, self.rows + len(found)
        return found


def crash():
    raise RuntimeError("the function dies here")
