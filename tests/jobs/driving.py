"""Running jobs, and cutting them short."""

from contextlib import suppress

from signoff_core.adapters.embedded.table import SqliteTable


class Killed(BaseException):
    pass


class MortalTable(SqliteTable):
    """Dies after a number of commits, with the last one kept or lost."""

    commits_left, keeps_last = None, True

    def transact(self, writes):
        if self.commits_left == 0 and not self.keeps_last:
            raise Killed
        super().transact(writes)
        if self.commits_left == 0:
            raise Killed
        if self.commits_left is not None:
            self.commits_left -= 1


def killed_after(site, commits, work, *, keeps_last=True):
    """Whether `work` was cut short."""
    table = site.runtime.store
    table.commits_left, table.keeps_last, finished = commits, keeps_last, False
    with suppress(Killed):
        work()
        finished = True
    table.commits_left = None
    return not finished


def restart(site):
    site.host.invoke("sweep", {"grace_ms": 0, "restarted": True})
    site.settle()


def begin_job(caller, kind, **parameters):
    return f"/v1/jobs/{caller.post('/v1/jobs', {'kind': kind, **parameters}).data['job']['id']}"


def run_job(site, kind, **parameters):
    """The finished job, with its `report`."""
    path = begin_job(site, kind, **parameters)
    site.settle()
    job = site.get(path).data
    assert job["state"] == "done", job
    return {**job, "report": site.items(f"{path}/report")}
