"""What a kind of job provides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from msgspec.structs import replace

from signoff_core.engine.state import Header
from signoff_core.model.errors import Unavailable
from signoff_core.model.people import Permission
from signoff_core.process.graph import Process
from signoff_core.services.common.call import Call
from signoff_core.services.jobs.repository import StoredJob
from signoff_core.store.session import Session
from signoff_core.wire.jobs import Finding, Remark

R = TypeVar("R")


@dataclass(frozen=True)
class BatchResult:
    """What one transaction of a job did."""

    cursor: str | None
    """None when nothing is left."""
    processed: int = 0
    counts: Mapping[str, int] = field(default_factory=dict)
    findings: Sequence[Finding] = ()
    found: int | None = None
    """What it adds to the job's `total`."""


@dataclass(frozen=True)
class Kind(Generic[R]):
    authorise: Callable[[Call, R], None]
    prepare: Callable[[Call, R, str], R]
    """Check the request, queue anything that the job with this id needs, and return the request to keep."""
    run_batch: Callable[[Session, StoredJob, R], BatchResult]
    """Queue the next piece of work. It commits with the job's cursor, so a killed job repeats and skips nothing."""


def require_administrator(call: Call, request: object) -> None:
    call.caller.require(Permission.ADMIN)
    call.require_unlimited()


def titled(remarks: Sequence[Remark], *versions: Process) -> list[Remark]:
    """Give each remark the title of its step, from the first version that has the step."""
    return [
        replace(each, node_title=next((v.nodes[each.node_id].title for v in versions if each.node_id in v.nodes), None))
        for each in remarks
    ]


def finding(header: Header, outcome: str, remarks: Sequence[Remark] = ()) -> Finding:
    return Finding(header.id, header.title, outcome, list(remarks), header.number)


def damaged_finding(instance_id: str, damaged: Unavailable) -> Finding:
    return Finding(instance_id, instance_id, "damaged", [Remark("DAMAGED").saying(damaged.msg)])


def passing_over(instance_id: str, cursor: str, damaged: Unavailable) -> BatchResult:
    """Report an instance that cannot be read, and go on from the cursor."""
    return BatchResult(cursor, 1, {"damaged": 1}, [damaged_finding(instance_id, damaged)])
