"""What a definition's grants give a person."""

from collections.abc import Callable, Iterator
from itertools import islice

from signoff_core.model import limits
from signoff_core.model.people import Membership, User
from signoff_core.process.rules import Rule, Strategy
from signoff_core.services.call import Call
from signoff_core.services.definitions.records import Definition
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.store.session import Session
from signoff_core.wire.grants import Right

__all__ = ["CALLER_PREFIX", "EVERYONE", "SUBJECTS", "Right", "allows", "allows_call", "each_manager", "managers"]

EVERYONE = "everyone"
CALLER_PREFIX = "definition:"

_MEMBERSHIPS: dict[Strategy, tuple[Membership, Callable[[User], tuple[str | None, ...]]]] = {
    Strategy.ROLE: ("role", lambda user: user.roles),
    Strategy.POST: ("post", lambda user: user.posts),
    Strategy.GROUP: ("group", lambda user: user.groups),
    Strategy.DEPT: ("dept", lambda user: (user.department,)),
}
SUBJECTS = (Strategy.USER, *_MEMBERSHIPS, Strategy.DEPT_LEADER, Strategy.DEPT_LEADERS)
"""The rules that mean something without a request."""

_USERS_PER_READ = 100


def allows(call: Call, definition: Definition, right: Right) -> bool:
    """MANAGE includes DESIGN. A credential with no user holds no grants."""
    user = call.caller.user
    return user is not None and _holds(DirectoryReader(call.session), user, definition, right)


def allows_call(call: Call, child: Definition, parent_id: str | None) -> bool:
    """Whether CALL on the child goes to the parent, or to the person who publishes it."""
    directory, user = DirectoryReader(call.session), call.caller.user

    def covers(subject: str) -> bool | None:
        if subject.startswith(CALLER_PREFIX):
            return subject.removeprefix(CALLER_PREFIX) == parent_id
        return _covers(directory, subject, user) if user else subject == EVERYONE

    return bool(_verdict(child, Right.CALL, covers))


def managers(session: Session, definition: Definition) -> list[str]:
    """It stops one past the limit on assignees, so that the step can say that there are too many."""
    return list(islice(each_manager(session, definition), limits.ASSIGNEES_PER_VISIT + 1))


def each_manager(session: Session, definition: Definition) -> Iterator[str]:
    """The active people whom a MANAGE grant names. `everyone` names nobody."""
    directory = DirectoryReader(session)
    seen: set[str] = set()
    for grant in definition.grants:
        if grant.right is Right.MANAGE and grant.effect == "allow" and grant.subject != EVERYONE:
            named = _named(directory, Rule(grant.subject))
            while batch := list(islice(named, _USERS_PER_READ)):
                users = directory.users(batch)
                for user in (users[user_id] for user_id in batch if user_id in users):
                    if user.id not in seen and _holds(directory, user, definition, Right.MANAGE):
                        seen.add(user.id)
                        yield user.id


def _holds(directory: DirectoryReader, user: User, definition: Definition, right: Right) -> bool:
    verdict = _verdict(definition, right, lambda subject: _covers(directory, subject, user))
    if verdict is None and right is Right.DESIGN:
        return _holds(directory, user, definition, Right.MANAGE)
    return user.active and bool(verdict)


def _verdict(definition: Definition, right: Right, covers: Callable[[str], bool | None]) -> bool | None:
    """None when no grant speaks. A subject that cannot be worked out allows nobody and denies everybody."""
    grants = [grant for grant in definition.grants if grant.right is right]
    if any(covers(grant.subject) is not False for grant in grants if grant.effect == "deny"):
        return False
    return any(covers(grant.subject) for grant in grants if grant.effect == "allow") or None


def _covers(directory: DirectoryReader, subject: str, user: User) -> bool | None:
    """None when it cannot be worked out."""
    if subject == EVERYONE:
        return True
    rule = Rule(subject)
    if rule.strategy in _MEMBERSHIPS:
        return not set(rule.ids).isdisjoint(_MEMBERSHIPS[rule.strategy][1](user))
    if user.id in _named(directory, rule):
        return True
    return False if rule.strategy is Strategy.USER or all(map(directory.department, rule.ids)) else None


def _named(directory: DirectoryReader, rule: Rule) -> Iterator[str]:
    for name in rule.ids:
        if rule.strategy is Strategy.USER:
            yield name
        elif rule.strategy in _MEMBERSHIPS:
            yield from directory.members(_MEMBERSHIPS[rule.strategy][0], name)
        else:
            yield from _leaders(directory, name, rule)


def _leaders(directory: DirectoryReader, department_id: str | None, rule: Rule) -> Iterator[str]:
    for level in range(1, rule.level + 1):
        department = directory.department(department_id) if department_id else None
        if department is None:
            return
        if level == rule.level or rule.strategy is Strategy.DEPT_LEADERS:
            yield from department.leaders
        department_id = department.parent
