"""Queues that outside workers lease work from."""

from datetime import datetime

from msgspec import Struct

from signoff_core.wire.common import Strict
from signoff_core.wire.names import Key


class CreateQueueRequest(Strict, kw_only=True):
    name: Key


class Queue(Struct):
    name: str
    created_at: datetime


class QueueResult(Struct):
    queue: Queue
    deduplicated: bool
