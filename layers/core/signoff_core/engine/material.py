"""What an approval is bound to, and whether a change of the data undoes it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec import UNSET

from signoff_core import conditions
from signoff_core.conditions import EvaluationError
from signoff_core.conditions.tree import ANY_FIELD
from signoff_core.engine.people.gate import Gate
from signoff_core.engine.people.resolver import StepResolver
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import CHILD, Token
from signoff_core.engine.visits import Visit
from signoff_core.model import exact
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.specification import Settings
from signoff_core.process.graph import Requirement
from signoff_core.process.nodes import Approval
from signoff_core.process.rules import CHANGING_WITH_DATA, Rule


class Impact(NamedTuple):
    voided: JsonObject
    """The earlier values of the changed fields if the instance must start over, and otherwise empty."""
    outdated: tuple[int, ...] = ()
    """Other people's unfinished tasks that showed an old value."""


NO_IMPACT = Impact({})


def digest(settings: Settings, data: Json) -> str | None:
    """Return the SHA-256 of the material fields, or None if no field is material."""
    fields = settings.material_fields
    if fields == ():
        return None
    return hashlib.sha256(exact.canonical(data if fields is UNSET else values_of(data, fields))).hexdigest()


def values_of(data: Json, fields: Iterable[str]) -> JsonObject:
    return {field: conditions.lookup(data, tuple(field.split("."))) for field in fields}


def is_empty(value: Json) -> bool:
    return all(map(is_empty, value.values())) if isinstance(value, dict) else value is None or value in ("", [])


def is_same(one: Json, other: Json) -> bool:
    # Python holds True equal to 1.
    return bool(one == other) and exact.canonical(one) == exact.canonical(other)


def overwrites(old: Json, new: Json) -> bool:
    """Return whether a value that was there has changed. Filling in an empty part of an object does not count."""
    if isinstance(old, dict) and isinstance(new, dict):
        return any(overwrites(part, new.get(name)) for name, part in old.items())
    return not is_empty(old) and not is_same(old, new)


def counts_as_empty(run: Run, field: str) -> bool:
    fill = run.state.fills.get(field)
    return is_empty(run.instance.data.get(field)) or (fill is not None and fill.undone)


def impact(run: Run, token: Token, new: JsonObject, changed: Iterable[str], actor: str | None) -> Impact:
    """Work out what replacing the data would mean. `changed` names the top-level fields that differ."""
    old, stated = run.instance.data, run.process.specification.settings.material_fields
    if stated is not UNSET:
        before, after = values_of(old, stated), values_of(new, stated)
        return Impact({field: value for field, value in before.items() if not is_same(value, after[field])})
    changed = list(changed)
    overwritten = [f for f in changed if not counts_as_empty(run, f) and overwrites(old.get(f), new.get(f))]
    shows = _sight(run)
    edited = run.with_data(new)
    if any(_was_approved(run, token, field, actor, shows) for field in overwritten) or _answers(run) != _answers(
        edited
    ):
        return Impact({field: old.get(field) for field in changed})
    others = (task for task in run.state.tasks.values() if task.assignee != actor and not task.approved_pending_signers)
    return Impact({}, tuple(task.number for task in others if any(shows(task.assignee, f) for f in overwritten)))


def _sight(run: Run) -> Callable[[str, str], bool]:
    """Return a test of whether a person can see a field: it is hidden only if all their steps hide it."""
    state, process = run.state, run.process
    steps: dict[str, set[str]] = {}
    for visit in state.visits:
        for user in (*(vote.user for vote in visit.votes), *visit.signers):
            steps.setdefault(user, set()).add(visit.node)
    for task in state.tasks.values():
        steps.setdefault(task.assignee, set()).add(task.node)

    def shows(user: str, field: str) -> bool:
        accesses = (process.permissions_at(process.nodes[node]).get(field) for node in steps[user])
        return user == state.header.starter or any(access != "hidden" for access in accesses)

    return shows


def _was_approved(run: Run, token: Token, field: str, actor: str | None, shows: Callable[[str, str], bool]) -> bool:
    """Return whether someone other than the actor has a standing approval that saw the field's value."""
    fill = run.state.fills.get(field)
    for visit in run.state.visits:
        for approver in run.state.approvers_at(visit):
            if approver == actor or (fill and visit.approved_at.get(approver, 0) < fill.seq):
                continue
            if shows(approver, field):
                return True
        step = run.process.nodes[visit.node].data.call
        # A sub-process's approvers see its input.
        if step and visit.touched and visit.id != token.visit:
            read = (path for formula in step.reads for path in conditions.fields(formula.tree))
            was_filled = not fill or visit.approved_at.get(CHILD, 0) >= fill.seq
            if was_filled and (step.inputs is None or any(path[:1] in ((field,), ANY_FIELD) for path in read)):
                return True
    return False


def _answers(run: Run) -> list[object]:
    """Return what each gateway, rule and `skipWhen` that has run gives on the run's data."""
    state = run.state
    failed = {token.visit for token in state.tokens if token.has_failed}
    questions = [question for visit in state.visits if visit.id not in failed for question in _questions(run, visit)]
    return [_answer(question) for question in (*questions, *_unreachable_policies(run))]


def _answer(question: Callable[[], object]) -> object:
    try:
        return question()
    except (Failure, EvaluationError) as failure:
        return failure.code


def _questions(run: Run, visit: Visit) -> Iterator[Callable[[], object]]:
    node = run.process.nodes[visit.node]
    if node.data.chooses:
        yield lambda: getattr(run.branch_at(node), "id", None)
    elif node.data.informs:
        yield lambda: _people(run, visit, node.data.rules)
    elif step := node.voting:
        if (skip_when := step.skip_when) and not visit.returned:
            yield lambda: conditions.holds(skip_when.tree, run.scope())
            if _answer(lambda: conditions.holds(skip_when.tree, run.scope())) is True:
                return
        yield lambda: _people(run, visit, _rules_used(run, visit, step))
        yield lambda: _barred(run, visit)


def _people(run: Run, visit: Visit, rules: Iterable[Rule]) -> set[object]:
    resolver = StepResolver(run, visit.node)
    changing = [rule for rule in rules if rule.strategy in CHANGING_WITH_DATA]
    # The same managers may be asked for a larger amount, for which even the last of them has no authority.
    unmet = {rule for rule in resolver.expanded(changing) if rule.authority and not resolver.last_manager(rule)}
    return {*unmet, *(user for rule in changing for user in resolver.people(rule))}


def _rules_used(run: Run, visit: Visit, step: Approval) -> Iterator[Rule]:
    yield from step.rules
    given_by = {*(vote.rule for vote in visit.votes), *(task.rule for task in run.state.tasks_at(visit.id))}
    if step.fallback_rule and given_by.isdisjoint(rule.text for rule in step.rules):
        yield step.fallback_rule
    if visit.escalated and (escalation := step.escalation_at(visit.escalation)):
        yield escalation


def _barred(run: Run, visit: Visit) -> set[str]:
    """Return the visit's people whom `eligible` or separation of duties would not let vote."""
    holders = (task.assignee for task in run.state.tasks_at(visit.id) if task.kind != "loan")
    gate, users = Gate(run, visit), run.facts.users([*holders, *(vote.user for vote in visit.votes), *visit.signers])
    return {user.id for user in users.values() if gate.separation_objection(user) or gate.eligibility_objection(user)}


def _unreachable_policies(run: Run) -> Iterator[Callable[[], object]]:
    """A migration can put an instance past a gateway that never ran. Its policy then stands in for the gateway."""
    process, state = run.process, run.state
    if not process.policies:
        return
    places = (process.edges[t.edge].target if t.edge else t.entering or run.node_at(t).id for t in state.tokens)
    reachable = {visit.node for visit in state.visits}.union(*map(process.ahead, places))
    for policy in process.policies:
        if not reachable.issuperset(policy.nodes):
            yield partial(_applies, run, policy)


def _applies(run: Run, policy: Requirement) -> bool:
    return _answer(lambda: conditions.holds(policy.when.tree, run.scope())) is True
