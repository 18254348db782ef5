"""Moving a running request to another version."""

from msgspec import Struct, field

from signoff_core.wire.common import Id, Strict
from signoff_core.wire.instances import Instance, NodeId


class MigrationRequest(Strict, kw_only=True):
    """`node_map` is from old node ids to new ones. A node that it leaves out keeps its id."""

    version: Id
    node_map: dict[str, NodeId] = field(default_factory=dict)
    dry_run: bool = False


class StepMove(Struct, frozen=True):
    """A step at which the request waits, and its counterpart."""

    from_node: str
    to_node: str


class MigrationResult(Struct):
    """After a dry run, `instance` is the request as it would be."""

    instance: Instance
    from_version: str
    moves: list[StepMove]
    dry_run: bool
    deduplicated: bool
