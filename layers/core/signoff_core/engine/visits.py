"""An instance's visits to nodes, which its state holds. Add fields only at the end, and with defaults."""

import zlib
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.process.nodes import Verdict

SkipReason: TypeAlias = Literal["self", "repeat"]


class Candidate(Struct, frozen=True, array_like=True, gc=False):
    """A person chosen for a step, and the rule that chose them."""

    user: str
    rule: str


class Vote(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    user: str
    task: int
    rule: str
    approved: bool = True
    skip: SkipReason | None = None


class Authority(Struct, frozen=True, omit_defaults=True):
    """What gave a person the authority to approve, as things stood when they did."""

    user: str
    task: int
    rule: str
    conditions: tuple[str, ...]
    """The conditions on `$approver` that they met."""
    facts: dict[str, Json]
    """What the process's conditions read of them, by a name such as `attributes.limit`."""


_SHORT_NAMES = {"id": "i", "node": "n", "parent": "p", "verdict": "v", "votes": "o", "touched": "t"}
"""A state holds every visit on its path, so what most visits have is stored under short names and the rest left out."""


class Visit(Struct, omit_defaults=True, rename=_SHORT_NAMES, gc=False):
    """One arrival at a node. A token's path is its visit and that visit's ancestors."""

    id: int
    node: str
    parent: int
    verdict: Verdict | None = None
    votes: tuple[Vote, ...] = ()
    touched: bool = False
    """A person, worker or child has done something here, so nothing before it can be recalled."""
    sealed: bool = False
    returned: bool = False
    escalated: bool = False
    signers: tuple[str, ...] = ()
    """Added signers who have decided."""
    unvoted: tuple[Candidate, ...] = ()
    """Those whose tasks the verdict cancelled; kept only while a recall could bring them back."""
    sequenced: bool = False
    """The step states no mode, and this visit asks its leaders in turn."""
    overrides: tuple[str, ...] = ()
    """People whom a manager let vote here although they are not eligible."""
    approved_at: dict[str, int] = {}
    """The event at which each person approved. It is kept only once a step has filled a field."""
    authorities: tuple[Authority, ...] = ()
    asked_at: int | None = None
    """When its ladder of deadlines began."""
    due_at: int | None = None
    """The first deadline of the people who are asked now."""
    escalation: int = 0
    """The rung that escalated it."""
    passed_over: tuple[str, ...] = ()
    """Those who held its tasks when it was escalated."""

    @property
    def approved_by_person(self) -> bool:
        return self.verdict == "approved" and any(vote.approved and not vote.skip for vote in self.votes)


_decode = msgspec.json.Decoder(list[Visit], float_hook=Decimal).decode


class PackedVisits(Struct, frozen=True, array_like=True):
    """The earlier visits of a long instance. Most commands need none of them, and pass these bytes on unread."""

    compressed: bytes
    checksum: int
    node_checksums: bytes

    def __post_init__(self) -> None:
        """Damage must show when the state is loaded, as it does for the rest of the state."""
        if zlib.crc32(self.compressed) != self.checksum:
            raise ValueError("The packed visits are damaged")

    @classmethod
    def of(cls, visits: Sequence[Visit]) -> "PackedVisits":
        compressed = zlib.compress(exact.dumps(visits))
        return cls(compressed, zlib.crc32(compressed), b"".join([_node_checksum(each.node) for each in visits]))

    def unpacked(self) -> list[Visit]:
        return _decode(zlib.decompress(self.compressed))

    def may_include(self, node_id: str) -> bool:
        """Return whether a packed visit may be to the node. There are rare false positives, but no false negatives."""
        return _node_checksum(node_id) in self.node_checksums


def _node_checksum(node_id: str) -> bytes:
    return zlib.crc32(node_id.encode()).to_bytes(4)[:2]
