"""When a step's setting has no effect. Publishing refuses it then, and the designer hides it and leaves it out."""

from typing import Literal, NamedTuple

from signoff_core.model.actions import Action
from signoff_core.model.exact import Json
from signoff_core.process.nodes import Approval, Data, Work


class Test(NamedTuple):
    """A test of one key's value, or of its default. `lacks` holds for a stated list without the value."""

    key: str
    op: Literal["is", "is-not", "lacks"]
    value: Json


class Idle(NamedTuple):
    """While every test holds, these keys, and these entries of `actions`, have no effect."""

    when: tuple[Test, ...]
    keys: tuple[str, ...] = ()
    actions: tuple[Action, ...] = ()


def _automatic(approve_type: str, *heeded: str) -> Idle:
    keys = tuple(key for key in Approval.__struct_encode_fields__ if key not in ("approveType", "onEnter", *heeded))
    return Idle((Test("approveType", "is", approve_type),), keys)


_HUMAN = Test("approveType", "is", "human")
_FORBIDDEN = Test("rejectPolicy", "is", "forbid")

IDLE: dict[type[Data], tuple[Idle, ...]] = {
    Approval: (
        _automatic("auto-approve", "onApproved"),
        _automatic("auto-reject", "onRejected", "rejectPolicy"),
        Idle((Test("approvalMode", "is-not", "countersign"),), ("minApprovals", "approveRatio", "veto")),
        Idle((Test("timeoutMinutes", "is", None),), ("timeoutAction", "escalateTo", "maxReminders")),
        Idle((Test("timeoutAction", "is-not", "remind"),), ("maxReminders",)),
        Idle((Test("timeoutAction", "is-not", "escalate"),), ("escalateTo",)),
        Idle((_HUMAN, _FORBIDDEN), ("onRejected",)),
        Idle(
            (
                _HUMAN,
                Test("rejectPolicy", "is-not", "forbid"),
                Test("actions", "lacks", "reject"),
                Test("emptyAssignee", "is-not", "reject"),
                Test("timeoutAction", "is-not", "reject"),
                Test("deadlines", "is", None),
            ),
            ("onRejected", "rejectPolicy"),
        ),
        Idle((Test("approvalMode", "is-not", "single"),), actions=("claim", "release")),
        Idle((Test("actions", "lacks", "claim"),), actions=("release",)),
        Idle((Test("actions", "lacks", "delegate"),), actions=("resolve",)),
        Idle((Test("actions", "lacks", "add-signers"),), actions=("remove-signers",)),
        Idle((_FORBIDDEN,), actions=("reject",)),
        Idle((), actions=("resubmit",)),
    ),
    Work: (Idle((Test("maxAttempts", "is", 1), Test("retryDelaySeconds", "is-not", 0)), ("retryDelaySeconds",)),),
}
