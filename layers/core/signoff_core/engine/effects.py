"""What must happen after a commit. Each is carried out by `step`, at least once, and is harmless when repeated."""

from typing import TypeAlias

from msgspec import Struct

from signoff_core.engine.state import NO_VISIT, State, Token


class Effect(Struct, frozen=True, tag_field="kind"):
    instance_id: str


class FireTimer(Effect, frozen=True, tag="timer"):
    visit: int
    """None of the visits for the deadline of the whole instance."""
    due: int
    fence: str = ""
    """Two leases can end at the same moment, and withdrawing the first one's timer must leave the second's."""


class Continue(Effect, frozen=True, tag="continue"):
    seq: int


class StartChild(Effect, frozen=True, tag="start-child"):
    child_id: str
    node_id: str
    seq: int


class CancelChild(Effect, frozen=True, tag="cancel-child"):
    """`instance_id` is the child's."""


class ResumeParent(Effect, frozen=True, tag="resume-parent"):
    child_id: str


AnyEffect: TypeAlias = FireTimer | Continue | StartChild | CancelChild | ResumeParent


class Waits(Struct, frozen=True):
    """What a state expects from outside. A command's effects are the difference that it makes to this."""

    timers: set[FireTimer]
    children: set[str]

    @classmethod
    def of(cls, state: State) -> "Waits":
        waits = cls(set(), set())
        for token in state.tokens:
            if token.due is not None:
                waits.timers.add(FireTimer(state.header.id, token.visit, token.due, _fence(token)))
            if token.child:
                waits.children.add(token.child)
        if state.deadline is not None:
            waits.timers.add(FireTimer(state.header.id, NO_VISIT, state.deadline))
        return waits


def _fence(token: Token) -> str:
    return token.work.lease.partition(".")[0] if token.work and token.work.lease else ""
