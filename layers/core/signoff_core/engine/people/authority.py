"""Conditions on `$approver`: whether a person meets one, and what a vote records of it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from signoff_core import conditions
from signoff_core.conditions import EvaluationError, tree
from signoff_core.conditions.scope import fact_of
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task
from signoff_core.engine.visits import Authority
from signoff_core.model.exact import Json
from signoff_core.model.people import User
from signoff_core.process.formula import Formula


def has(run: Run, user: User, condition: Formula) -> bool:
    return _meets(run, partial(fact_of, user), condition)


def to_record(run: Run, task: Task, demanded: list[Formula]) -> Authority | None:
    """Return what an approval records. `demanded` has the conditions that its step set for this vote."""
    asked = [*demanded, *(policy.authority for policy in run.process.policies if policy.authority)]
    user = run.user(task.assignee) if asked else None
    if user is None or user.id in run.state.visit(task.visit).overrides:
        return None
    met = (conditions.to_text(condition.tree) for condition in asked if has(run, user, condition))
    facts = {name: fact_of(user, name) for condition in asked for name in tree.facts(condition.tree, "approver")}
    return Authority(user.id, task.number, task.rule, tuple(dict.fromkeys(met)), facts)


def is_given(run: Run, condition: Formula) -> bool:
    """Return whether a standing approval, by what was recorded with it, meets the condition on today's data."""
    standing = (each for visit in run.state.visits if visit.verdict == "approved" for each in visit.authorities)
    needed = set(tree.facts(condition.tree, "approver"))
    # A vote from before a migration may not have recorded what the new condition reads.
    usable = (each for each in standing if each.user != run.state.header.starter and needed <= each.facts.keys())
    return any(_meets(run, each.facts.get, condition) for each in usable)


def _meets(run: Run, approver: Callable[[str], Json], condition: Formula) -> bool:
    """An attribute that is missing, or is of the wrong type, gives no authority."""
    scope = run.scope()

    def outside(value: tree.Outside) -> Json:
        match value:
            case tree.Fact("approver", name):
                return approver(name)
        return scope.outside(value)

    with suppress(EvaluationError):
        return conditions.meets(condition.tree, replace(scope, outside=outside)) is True
    return False
