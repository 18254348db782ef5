"""Parallel and inclusive branches, as a fork of choices."""

from collections.abc import Sequence
from typing import NamedTuple

from signoff_core.conditions import Expr, tree
from signoff_core.convert.sketch import CHOICE, END, Link, Sketch
from signoff_core.model.messages import msg


class Branch(NamedTuple):
    head: Link
    """From the fork, with the branch's condition if it has one."""
    tails: list[Link]
    """The links by which the branch reaches the join."""


def close_fork(sketch: Sketch, fork: str, branches: Sequence[Branch], join: str | None) -> None:
    """Give the join exactly one token from each branch: a branch that is not taken is passed by."""
    heads = [branch.head for branch in branches]
    conditions = [head.condition for head in heads if head.condition is not None]
    if conditions:
        sketch.report.changed(fork, msg("convert.inclusive_rewritten"))
    if len(conditions) == len(heads):
        _require_one(sketch, fork, conditions)
    always = any(head.condition is None and not head.default for head in heads)
    for head, tails in branches:
        if head.default:
            head.condition = tree.Truth(False) if always else tree.Not(any_of(conditions)) if conditions else None
            head.default = False
        if head.condition is not None:
            tails = [*tails, _pass_by(sketch, fork, head)]
        _converge(sketch, head, tails, join)


def any_of(conditions: Sequence[Expr]) -> Expr:
    return tree.Logic("or", tuple(conditions)) if len(conditions) > 1 else conditions[0]


def _require_one(sketch: Sketch, fork: str, conditions: Sequence[Expr]) -> None:
    """With no default, a request that takes no branch must not sail past them all."""
    arrivals = sketch.entering(fork)
    gate = sketch.invent(f"{fork}_any", CHOICE, "Any branch?")
    for link in arrivals:
        link.lead_to(gate.id)
    sketch.link(gate.id, fork).condition = any_of(conditions)


def _pass_by(sketch: Sketch, fork: str, head: Link) -> Link:
    choice = sketch.invent(f"{head.id}_if", CHOICE, head.label or "Needed?")
    sketch.link(fork, choice.id)
    head.lead_from(choice.id)
    otherwise = sketch.link(choice.id)
    otherwise.default = True
    return otherwise


def _converge(sketch: Sketch, head: Link, tails: list[Link], join: str | None) -> None:
    target = join
    if join is None and tails:
        target = sketch.invent(f"{head.id}_end", END, "End").id
    elif join is not None and len(tails) > 1:
        target = sketch.invent(f"{head.id}_merge", CHOICE, "Merge").id
        sketch.link(target, join)
    for tail in tails:
        if target is not None and tail.target != target:
            tail.lead_to(target)
