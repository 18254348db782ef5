"""From an assignee rule to the people it names."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import assert_never

from signoff_core import conditions
from signoff_core.engine.events.tasks import AssigneeLeftOut
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Seat
from signoff_core.model import limits
from signoff_core.model.exact import Json
from signoff_core.model.people import Department, Membership
from signoff_core.process.rules import HIGHEST_LEVEL, Rule, Strategy

MEMBERSHIPS: dict[Strategy, Membership] = {
    Strategy.ROLE: "role",
    Strategy.POST: "post",
    Strategy.GROUP: "group",
    Strategy.DEPT: "dept",
}


def resolve(run: Run, node_id: str, rules: Iterable[Rule]) -> list[Seat]:
    """The rules' active people, in order, each under the first rule that names them."""
    chosen: dict[str, str] = {}
    for rule in rules:
        for user_id in named(run, node_id, rule):
            chosen.setdefault(user_id, rule.text)
            if len(chosen) > limits.ASSIGNEES_PER_VISIT:
                message = f"The step's rules pass the limit of {limits.ASSIGNEES_PER_VISIT} people at {rule.text}"
                raise Failure("TOO_MANY_ASSIGNEES", message)
    users = run.facts.users(list(chosen))
    seats = []
    for user_id, text in chosen.items():
        if user_id in users and users[user_id].active:
            seats.append(Seat(user_id, text))
        elif user_id in users or text.lstrip().startswith("user:"):
            # An unknown id that came from the data is not recorded: the field may be hidden.
            run.emit(AssigneeLeftOut(node_id=node_id, user=user_id, rule=text, reason="inactive"))
    return seats


def named(run: Run, node_id: str, rule: Rule) -> Iterable[str]:
    match rule.strategy:
        case Strategy.USER:
            return rule.ids
        case Strategy.ROLE | Strategy.POST | Strategy.GROUP | Strategy.DEPT:
            return (user for name in rule.ids for user in run.facts.members(MEMBERSHIPS[rule.strategy], name))
        case Strategy.DEPT_LEADER | Strategy.DEPT_LEADERS:
            return _leaders(run, rule.ids, rule.level, every_level=rule.strategy is Strategy.DEPT_LEADERS)
        case Strategy.STARTER:
            return filter(None, [run.state.header.starter])
        case Strategy.STARTER_LEADER | Strategy.STARTER_LEADERS:
            every_level = rule.strategy is Strategy.STARTER_LEADERS
            return _leaders(run, _starter_department(run), rule.level, every_level=every_level)
        case Strategy.STARTER_CHOICE | Strategy.APPROVER_CHOICE:
            return run.state.choices.get(rule.strategy.value, {}).get(node_id, ())
        case Strategy.FIELD:
            return _field_ids(run, rule)
        case Strategy.FIELD_DEPT_LEADER:
            return _leaders(run, _field_ids(run, rule), rule.level, every_level=True)
        case Strategy.EXPR:
            return _ids(rule.formula and conditions.evaluate(rule.formula.tree, run.scope()), rule)
    assert_never(rule.strategy)


def leaders_above_starter(run: Run) -> list[str]:
    """The nearest level with an active leader who is not the starter."""
    for start in _starter_department(run):
        for department in _chain(run, start, HIGHEST_LEVEL):
            users = run.facts.users([user for user in department.leaders if user != run.state.header.starter])
            if found := [user for user in department.leaders if user in users and users[user].active]:
                return found
    return []


def _starter_department(run: Run) -> list[str]:
    starter = run.user(run.state.header.starter)
    return [starter.department] if starter and starter.department else []


def _leaders(run: Run, departments: Iterable[str], level: int, *, every_level: bool) -> Iterator[str]:
    """A level above the top of the tree means the top."""
    for start in islice(departments, limits.ASSIGNEES_PER_VISIT):
        chain = list(_chain(run, start, level))
        for department in chain if every_level else chain[-1:]:
            yield from department.leaders


def _chain(run: Run, department_id: str | None, levels: int) -> Iterator[Department]:
    for _ in range(levels):
        department = run.facts.department(department_id) if department_id else None
        if department is None:
            return
        yield department
        department_id = department.parent


def _field_ids(run: Run, rule: Rule) -> list[str]:
    found = []
    for field in rule.ids:
        value = conditions.lookup(run.request.data, tuple(field.split(".")))
        if value is None:
            raise Failure("MISSING_FIELD", f"The rule {rule.text} needs the field {field!r}, which is missing")
        found += _ids(value, rule)
    return found


def _ids(value: Json, rule: Rule) -> list[str]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    if not all(type(each) in (str, int) for each in values):
        raise Failure("TYPE_MISMATCH", f"The rule {rule.text} must give an id or a list of ids")
    # No id holds a comma, so text may list several as a rule does.
    ids = [part.strip() for each in values for part in str(each).split(",")]
    if len(ids) > limits.ASSIGNEES_PER_VISIT:
        raise Failure("TOO_MANY_ASSIGNEES", f"{rule.text} passes the limit of {limits.ASSIGNEES_PER_VISIT} ids")
    return [each for each in ids if 0 < len(each) <= limits.ID_CHARACTERS]
