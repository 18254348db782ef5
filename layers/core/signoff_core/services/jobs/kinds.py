"""Every kind of job."""

from typing import Any

from signoff_core.services.jobs import archiving, backtest, handover, migration
from signoff_core.services.jobs.records import Kind
from signoff_core.wire.jobs import JobKind

KINDS: dict[JobKind, Kind[Any]] = {
    "handover": handover.KIND,
    "archive": archiving.KIND,
    "backtest": backtest.KIND,
    "migration": migration.KIND,
}
