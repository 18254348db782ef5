"""Every kind of job."""

from typing import Any

from signoff_core.services.jobs import archive, backtest, export, handover, index, migration
from signoff_core.services.jobs.kind import Kind
from signoff_core.wire.jobs import JobKind

KINDS: dict[JobKind, Kind[Any]] = {
    "handover": handover.KIND,
    "archive": archive.KIND,
    "backtest": backtest.KIND,
    "migration": migration.KIND,
    "export": export.KIND,
    "index": index.KIND,
}
