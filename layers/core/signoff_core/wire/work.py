"""The routes of workers."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.wire.common import Id, Strict, Text


class Work(Struct):
    id: str
    queue: str
    instance_id: str
    definition: str
    node_id: str
    business_key: str | None
    data: Any
    attempt: int
    lease_token: str
    lease_expires_at: datetime


class Lease(Struct):
    """`work` is null when the queue has none."""

    work: Work | None
    deduplicated: bool


class Completion(Strict, kw_only=True):
    lease_token: Id
    output: Any = None


class WorkFailure(Strict, kw_only=True):
    """With `retry` false, the remaining attempts are given up."""

    lease_token: Id
    message: Text = ""
    retry: bool = True


class Extension(Strict, kw_only=True):
    """From now; by default for the step's `leaseSeconds`."""

    lease_token: Id
    seconds: Annotated[int, Meta(ge=1, le=30 * 86400)] | UnsetType = UNSET


class WorkResult(Struct):
    """`lease_expires_at` is null once the work has been given back."""

    id: str
    lease_expires_at: datetime | None
    deduplicated: bool
